"""Policy: what to run, repair and remove. Each decision is a pure function, apart from its act."""
