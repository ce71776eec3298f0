"""The phrase judge: offline, free and practice-grade. Its patterns are in the scenario."""
