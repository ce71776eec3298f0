"""The games: pure rules, no I/O. `base` has the interface and `registry` the list."""
