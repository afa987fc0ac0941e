"""Why a task waits: every cause, and its words. Code branches on the cause, never on the words."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from groundcrew.foundation import names
from groundcrew.foundation.text import abbreviated, some_of

# The four that every implementation writes to `dispatch.json`. Each is a cause too.
SkipReason = Literal["repo-not-on-disk", "slots-full", "claim-rejected", "ineligible"]
Cause = SkipReason | Literal["blocked", "bad-config", "claim-failed", "behind-others", "no-slots"]

_LONGEST_LOOP_SHOWN = 6


class Wait(msgspec.Struct, frozen=True):
    cause: Cause
    detail: str | None = None
    # Set if its source has just refused its claim.
    refused_at: str | None = None

    @property
    def reason(self) -> SkipReason:
        match self.cause:
            case "slots-full" | "behind-others" | "no-slots":
                return "slots-full"
            case "ineligible" | "blocked" | "bad-config" | "claim-failed":
                return "ineligible"
            case "repo-not-on-disk" | "claim-rejected":
                return self.cause

    @property
    def yields_to_force(self) -> bool:
        return self.cause == "blocked" or self.reason == "slots-full"

    @property
    def needs_a_claim_to_tell(self) -> bool:
        return self.cause in ("claim-rejected", "claim-failed")

    def explained(self, base_directory: str) -> str:
        match self.cause:
            case "slots-full":
                return "every slot is taken; it starts when its turn comes"
            case "behind-others":
                return "the tasks ahead of it take the free slots; it starts when its turn comes"
            case "no-slots":
                return "there are no slots, since orchestrator.maximumInProgress is 0"
            case "repo-not-on-disk":
                return (
                    f"{self.detail}: repo not found; clone it under {abbreviated(base_directory)}"
                )
            case "ineligible" | "blocked" | "bad-config" | "claim-failed" | "claim-rejected":
                return self.detail or "no reason was given"


def ineligible(detail: str) -> Wait:
    """For a cause that nothing treats apart, in the words of whoever found it."""
    return Wait("ineligible", detail)


BAD_ID = ineligible(
    f"its id, with its source's name, must give a slug of 1 to {names.MAX_SLUG_LENGTH} characters, "
    "and only a to z and digits count; rename the task or its source"
)
OUTCOME_UNHEARD = ineligible("its source has yet to hear how its last run ended")
JUST_DELIVERED = ineligible("it was delivered after this poll began")
FINISHED = ineligible("its source lists it as finished")
UNROUTED = ineligible("no agent is routed to it; name one on the task, or set agents.default")
SOURCE_SET_ASIDE = ineligible("its source is not taking claims; the next tick tries again")
REFUSED_BEFORE = ineligible("its source has refused it before; a later tick asks again")


def blocked(why: str | None) -> Wait:
    return Wait("blocked", f"blocked: {why}" if why else "blocked")


def after(parent: str, how_it_stands: str) -> Wait:
    return Wait("blocked", f"it comes after {parent}, which {how_it_stands}")


def parent_ended(parent: str, outcome: str, *, has_run: bool) -> Wait:
    again = f"crew resume {parent} --message TEXT" if has_run else f"crew start {parent}"
    return after(parent, f"ended {outcome}; it starts once `{again}` leads to a delivery")


def several_parents(parents: Sequence[str]) -> Wait:
    return Wait("blocked", f"it comes after {some_of(parents)}, but can start from only one")


def cycle(loop: Sequence[str]) -> Wait:
    shown = loop if len(loop) <= _LONGEST_LOOP_SHOWN else [*loop[:_LONGEST_LOOP_SHOWN], "…"]
    circle = " after ".join([*shown, loop[0]])
    return Wait("blocked", f"it is in a cycle ({circle}); take out one of those links")


def claim_failed(why: str) -> Wait:
    return Wait("claim-failed", f"its claim failed: {why}")


def malformed(problem: str) -> Wait:
    return ineligible(f"malformed: {problem}")


def slug_clash(slug: str, holder: str) -> Wait:
    return ineligible(f"its slug {slug} clashes with that of {holder}; clean that task up first")


def unrecognized_record(slug: str) -> Wait:
    return ineligible(
        f"runs/{slug}.json in the state folder is no run record; check it, then move it"
    )


def unrecorded_workspace(task_id: str) -> Wait:
    return ineligible(
        f"its workspace has no run record, so it may have run; `crew start {task_id}` runs it there"
    )


def stray_session(task_id: str) -> Wait:
    session = names.session_name(names.slug_of(task_id))
    return ineligible(
        f"a stray session {session} exists; `crew cleanup {task_id} --force` closes it"
    )


def has_ended(task_id: str, outcome: str) -> Wait:
    return ineligible(f"its last run ended {outcome}; `crew start {task_id}` runs it again")


def was_merged(task_id: str) -> Wait:
    return ineligible(
        f"its work was merged; finish it at its source, or `crew start {task_id}` runs it again"
    )


def never_moved(task_id: str) -> Wait:
    again = f"`crew start {task_id}` runs it again"
    return ineligible(f"it was delivered twice, and its source has not moved it; {again}")


def unknown_profile(profile: str, suggestion: str) -> Wait:
    return ineligible(f'no agent profile is named "{profile}".{suggestion}')


def agent_missing(profile: str) -> Wait:
    return ineligible(f"profile {profile}'s executable is missing")
