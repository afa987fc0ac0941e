"""What everything stands on: files, locks, processes, names, text and the log."""
