"""What a confined process is given of the machine, and of the user's settings."""
