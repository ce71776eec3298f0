"""Do the raters agree, and may a judge replace them? For a study, or for any table of ratings."""
