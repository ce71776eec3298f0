"""Run the command line as `python -m annotation.cli`, as a systemd service does."""

from annotation.cli import main

main()
