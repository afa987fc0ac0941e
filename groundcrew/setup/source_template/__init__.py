"""The files that `crew source new` copies."""
