"""Rebasing a task's commits and moving branches to them, with none of an agent's code run."""
