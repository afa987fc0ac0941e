"""The shipped forges."""
