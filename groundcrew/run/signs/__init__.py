"""The signs that an agent leaves of what it is doing, and what they mean."""
