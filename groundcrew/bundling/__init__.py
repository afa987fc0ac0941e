"""What sources and forges share: finding a bundle, and one bounded, confined process a call."""
