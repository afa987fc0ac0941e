"""Stand-ins for what surrounds `crew`: sources, agents, trackers and models."""
