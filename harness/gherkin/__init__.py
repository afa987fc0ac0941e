"""Feature files and their steps: reading, collecting, lint and the reference."""
