"""The agent CLIs that crew knows: how to start each, resume it, and give it a home."""
