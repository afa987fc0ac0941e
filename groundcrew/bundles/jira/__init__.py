"""The jira bundle."""
