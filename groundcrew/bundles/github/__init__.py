"""The github bundle."""
