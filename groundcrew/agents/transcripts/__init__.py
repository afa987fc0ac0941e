"""Reads what an agent CLI saves of its conversations. A confined agent can write all of it."""
