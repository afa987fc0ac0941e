"""The agent CLIs that crew knows. Each file is one, named as its program is."""
