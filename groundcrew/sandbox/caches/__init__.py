"""What a repo's prepare hooks leave in their home, kept as layers under the homes of its tasks."""
