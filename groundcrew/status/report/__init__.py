"""`crew report`: what became of the tasks of a night, for a terminal, in Markdown or as JSON."""
