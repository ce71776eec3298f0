"""The drawn version of a crisis, in which a run's seed draws each member's instructions."""
