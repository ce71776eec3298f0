"""From a run's texts to the items that the panel rates."""
