"""Checks on how an agent did its crew task, by what git and the source saw."""

from collections.abc import Callable

from ..world.files import Json
from .checks import Check, Finding
from .matching import Matcher
from .seen import Seen
from .values import excerpt


def outcome_is(outcome: str) -> Check:
    def judge(seen: Seen, call: Json) -> Finding:
        event = call["stdin"]["event"]
        found = f"{event['outcome']}, with the message {excerpt(event.get('message', ''))}"
        return Finding(event["outcome"] == outcome, found)

    return _about_the_completion(judge)


def has_artifact(matcher: Matcher) -> Check:
    def judge(seen: Seen, call: Json) -> Finding:
        locators = [artifact["locator"] for artifact in call["stdin"]["event"]["artifacts"]]
        holds = any(matcher.matches(locator, seen.remembered) for locator in locators)
        return Finding(holds, excerpt(locators) if locators else "no artifacts")

    return _about_the_completion(judge)


def no_later_commit() -> Check:
    def judge(seen: Seen, call: Json) -> Finding:
        assert seen.task
        late = seen.task.repos_changed_since(call["timestamp"])
        return Finding(not late, f"later commits in {', '.join(late)}" if late else "none")

    return _about_the_completion(judge)


def _about_the_completion(judge: Callable[[Seen, Json], Finding]) -> Check:
    def judge_if_there(seen: Seen) -> Finding:
        call = seen.task.completion() if seen.task else None
        return judge(seen, call) if call else Finding(False, "the task was never reported done")

    return Check("task", judge_if_there)
