"""Which agent a profile means, what it is told, and how it is started."""
