"""The gate through which a confined gh reaches GitHub, with a token that it never sees."""
