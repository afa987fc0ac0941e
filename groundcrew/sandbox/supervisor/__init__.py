"""The process on the host that serves one confined agent."""
