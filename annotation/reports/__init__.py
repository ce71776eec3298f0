"""Figures computed from the two records, shared by the pages, the CLI and exports."""
