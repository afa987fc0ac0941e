"""`make test-projects`: real projects and package managers, under crew and by hand."""
