"""A stand-in for GitHub's pull requests, on top of real git repositories."""
