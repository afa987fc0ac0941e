"""Stateful stand-ins for Linear, Jira and GitHub, served on loopback."""
