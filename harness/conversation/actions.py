"""What a script is made of: the things that each run does, in order."""

from collections.abc import Callable
from dataclasses import dataclass, field

from .checks import Check, Extraction
from .config import Agent
from .crew_task import Assignment
from .seen import Seen
from .world_steps import WorldStep


@dataclass(eq=False)
class Action:
    line: int
    #: If it has one, it is taken only in the runs where that is met.
    condition: "Condition | None" = field(default=None, kw_only=True)


@dataclass(eq=False)
class Dispatch(Action):
    assignment: Assignment


@dataclass(eq=False)
class Say(Action):
    #: A function gives the text from the run so far. None is for the prompt that crew wrote.
    text: str | Callable[[Seen], str] | None


@dataclass(eq=False)
class Simulate(Action):
    """Another agent takes the user's part."""

    actor: Agent
    person: str
    most_turns: int
    until: "Verify | None"


@dataclass(eq=False)
class Shell(Action):
    command: str
    must_succeed: bool = True


@dataclass(eq=False)
class InWorld(Action):
    """A world step that acts. One that checks is a `Verify`."""

    step: WorldStep


@dataclass(eq=False)
class Verify(Action):
    label: str
    check: Check
    last_turn_only: bool


@dataclass(eq=False)
class Remember(Action):
    label: str
    name: str
    extraction: Extraction


@dataclass(eq=False)
class Condition(Action):
    """It is met if the check's holding is as `wanted`."""

    label: str
    test: Verify
    wanted: bool
