"""The providers' SDKs behind one interface, with retries, limits and cost."""
