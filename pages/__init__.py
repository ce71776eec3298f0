"""One thin page for each task. `app.py` says which role sees which."""
