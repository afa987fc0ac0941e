"""`crewspec source`: protocol 1 scenarios that any source bundle can be held to."""
