"""All that the toolkit knows of crew: the contract, the observers, and directing the fakes."""
