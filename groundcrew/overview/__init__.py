"""The read model behind `crew status` and its dashboard. It looks, and never writes."""
