"""Scored runs, the panel's readings, corrected rates and the verdict on a judge, as numbers."""
