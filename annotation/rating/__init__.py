"""From a study's texts to what the panel rates: sampling, blinding, dealing and rulings."""
