"""The delegate game: bargain for a client without giving them away."""
