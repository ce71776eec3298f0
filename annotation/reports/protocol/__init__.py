"""A protocol's document, and a study's departures from it."""
