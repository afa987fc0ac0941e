"""The vocabulary: each step turns a sentence into a call on a harness object."""
