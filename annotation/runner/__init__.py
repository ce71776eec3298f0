"""Batches: many runs played or rejudged under one plan, within limits, and resumably."""
