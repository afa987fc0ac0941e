"""The config file: its shape, where it is found, and how it is read."""
