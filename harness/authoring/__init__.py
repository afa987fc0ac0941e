"""The author's loop: an editor's help, watching, pausing and recording."""
