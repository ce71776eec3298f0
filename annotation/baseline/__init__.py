"""The protocol under which people's runs can stand beside the models'."""
