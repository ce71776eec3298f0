"""The report to publish: one HTML file, with its tables and charts as files of their own."""
