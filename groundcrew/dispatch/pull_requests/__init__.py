"""Following a delivery's pull requests, for those who have `forges`. Start at `follower.py`."""
