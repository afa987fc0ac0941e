"""What a confined git may touch, and how its work reaches the user's clone."""
