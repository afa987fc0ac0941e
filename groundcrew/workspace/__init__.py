"""What is observed: making a task's worktrees, looking at them, and the attic."""
