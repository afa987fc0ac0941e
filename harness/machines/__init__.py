"""A suite across machines: shards, merging their reports, and remote workers."""
