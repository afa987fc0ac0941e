"""What aruba's steps mean, in terms of a `World`."""
