"""A confined git has a repository of its own. Here it is made, and kept in step with the clone."""
