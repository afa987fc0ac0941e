"""`crew status --watch`, the live face of status."""
