"""Task sources: bundles on disk, and protocol 1 spoken to them one process a call."""
