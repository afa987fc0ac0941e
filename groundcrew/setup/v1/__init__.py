"""Converts a v1 config, by parsing it and never by running it."""
