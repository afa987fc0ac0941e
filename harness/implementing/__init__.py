"""For someone who writes a crew of their own: the contract to read, and what to build next."""
