"""`crew`: a backlog in, one workspace and one sandboxed agent per task, truthful reports out."""

__version__ = "0.1.0"
