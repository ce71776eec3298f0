"""Statistics on plain numbers. Nothing here knows of studies or games."""
