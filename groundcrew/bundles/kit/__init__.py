"""What the shipped bundles share."""
