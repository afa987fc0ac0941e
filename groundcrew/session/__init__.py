"""An agent at work in tmux: starting it, seeing whether it lives, and ending it."""
