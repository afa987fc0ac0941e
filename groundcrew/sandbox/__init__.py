"""Confinement for agents, sources and hooks."""
