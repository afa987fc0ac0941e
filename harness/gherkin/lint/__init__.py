"""Finding, without running anything, what would make a scenario fail, vanish or check nothing."""
