"""The deal game: several parties, several issues, secret scores. See `docs/deal-game.md`."""
