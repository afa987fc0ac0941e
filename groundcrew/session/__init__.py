"""All of tmux: starting a session, seeing whether it lives, and ending it."""
