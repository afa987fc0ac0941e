"""Steps of other packs in a conversation. Each run takes them anew, in a world of its own."""

import inspect
from dataclasses import dataclass

import pytest

from ..gherkin.calls import StepCall
from ..gherkin.packs_needed import GENERAL
from ..world.polling import Misuse
from ..world.world import World
from .checks import Check, Finding
from .errors import Mistake
from .seen import Seen

FIXTURE = "world"
BUILT_IN_NAMES = ("ROOT", "HOME")
TOO_LATE = "cannot reach an agent that has started; move it above the first turn"
#: A turn is over when a check looks, yet the agent still runs, so nothing else would cut the wait.
SHARE_OF_THE_WAIT = 0.1


@dataclass(frozen=True)
class WorldStep:
    call: StepCall
    #: All but the world.
    arguments: dict[str, object]

    @property
    def is_general(self) -> bool:
        return self.call.definition.pack in GENERAL

    @property
    def may_use_files(self) -> bool:
        return (
            not self.is_general
            or not self.call.definition.parameters.keys().isdisjoint(["path", "shell"])
            or 'the file "' in self.call.step.name
        )

    @property
    def variable(self) -> str | None:
        """The one that it sets or unsets."""
        sets_one = self.is_general and self.call.step.name.startswith('the variable "')
        return str(self.arguments["name"]) if sets_one else None

    def refuse_if_lost_on_the_agent(self, earlier: list["WorldStep"], *, has_started: bool) -> None:
        text = self.call.step.name
        if has_started and (self.variable or text.startswith("I am in the folder ")):
            raise Mistake(f"this step {TOO_LATE}")
        is_at_home = str(self.arguments.get("path")).startswith("~") or 'the file "~' in text
        if is_at_home and not any(step.variable == "HOME" for step in earlier):
            raise Mistake(
                'the agent has your own home, and not this "~"; leave out "~/" to mean the folder '
                'where it works, or begin with: Given the variable "HOME" is "${HOME}"'
            )

    def perform(self, world: World) -> None:
        world.begin(self.call)
        returned = self.call.definition.function(**self.arguments, **{FIXTURE: world})
        if inspect.isgenerator(returned):  # as a fixture does, it clears up after its `yield`
            next(returned)
            world.cleanup.callback(next, returned, None)

    def as_check(self) -> Check:
        def judge(seen: Seen) -> Finding:
            assert seen.world
            wait = seen.world.expect.seconds
            if seen.turns:
                seen.world.expect.seconds *= SHARE_OF_THE_WAIT
            try:
                self.perform(seen.world)
            except Misuse as misuse:  # as a condition, it would quietly never be met
                raise Mistake(str(misuse)) from None
            except (AssertionError, pytest.fail.Exception) as failure:
                return Finding(False, str(failure) or "an assertion failed")
            finally:
                seen.world.expect.seconds = wait
            return Finding(True, "")

        return Check("world", judge)


def may_give(steps: list[WorldStep], name: str) -> bool:
    """Whether it may have a value after these. One of an author's own can give any."""
    if not all(step.call.definition.pack for step in steps):
        return True
    named = [step.arguments.get("name") for step in steps if not step.variable]
    return bool(steps) and name in (*BUILT_IN_NAMES, *named)
