"""How delivered work stands to the default branch and to its remote, as git alone can tell."""
