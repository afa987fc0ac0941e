"""A scenario's own machine, for testing any program: its files, commands and servers."""
