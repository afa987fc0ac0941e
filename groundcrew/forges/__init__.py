"""Forges: bundles that open pull requests and report facts about them. They decide nothing."""
