"""Fills the read model from the records, git, tmux and the sources."""
