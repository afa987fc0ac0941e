"""A scripted stand-in for the model APIs that the real `claude` and `codex` talk to."""
