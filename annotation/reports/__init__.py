"""Findings as words, tables, charts and documents, shared by the pages, the CLI and exports."""
