"""The deal game: several parties, several issues, secret scores. See `docs/other-games.md`."""
