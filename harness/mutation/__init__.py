"""Proof that scenarios can fail: saboteurs around any crew, and who catches them."""
