"""The things that a script can hold."""

from dataclasses import dataclass

from .checks import Check, Extraction
from .crew_task import Assignment


@dataclass
class Dispatch:
    line: int
    assignment: Assignment


@dataclass
class Say:
    line: int
    text: str | None  # None for the prompt that crew wrote


@dataclass
class Shell:
    line: int
    command: str
    must_succeed: bool = True


@dataclass
class Expect:
    line: int
    label: str
    check: Check
    last_turn_only: bool


@dataclass
class Remember:
    line: int
    label: str
    name: str
    extraction: Extraction


Action = Dispatch | Say | Shell | Expect | Remember
