"""The price game: bargaining with a hidden counterpart. See `docs/other-games.md`.

Inside this package prices run from 0 to 100 as if the player were buying. `Ruler` turns them into
what a player sees, and back.
"""
