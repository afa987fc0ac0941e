"""Events for the user's `notify` command."""
