"""Import and export: tables, logs, workbooks and bundles for other people and programs."""
