"""The games, one package each. `core.base` has their interface and `registry` lists them."""
