"""The linear bundle."""
