"""Proof that scenarios can fail: saboteurs around any program, and who catches them."""
