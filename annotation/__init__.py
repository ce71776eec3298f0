"""Penholder. Its interface is the `penholder` command; see docs/commands.md."""
