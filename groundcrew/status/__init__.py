"""`crew status`: one read model, and its three faces. It looks, and never writes."""
