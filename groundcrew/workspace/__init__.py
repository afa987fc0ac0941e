"""Workspaces and their worktrees: everything that is observed, and everything git."""
