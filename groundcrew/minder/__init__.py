"""What crew does between ticks, and with no watcher running."""
