"""The hosts that a sandbox may reach, and the proxy that holds it to them."""
