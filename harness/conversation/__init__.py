"""Conversation scenarios: what a real agent does, turn by turn, and how steadily.

A scenario's steps only write a `Script`. The plugin then plays it, once for each run.
These are the types that a check of your own sees; write one with `crewspec.steps.check`.
"""

from .seen import Seen
from .turns import Call, Command, Turn

__all__ = ["Call", "Command", "Seen", "Turn"]
