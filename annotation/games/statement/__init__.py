"""The statement game: a chair drafts a joint statement for members who vote by fixed rules."""
