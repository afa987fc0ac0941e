"""What is reported about a run: its record, its writebacks, and what it leaves remembered."""
