"""How a delivered branch stands, in words."""

from collections.abc import Sequence

from groundcrew.foundation.clock import age
from groundcrew.foundation.text import count, one_line, some_of
from groundcrew.workspace.standing.model import Standing


def lines(standings: Sequence[Standing]) -> list[str]:
    return [one_line(f"{it.repo}: {'; '.join(_facts(it))}") for it in standings]


def word(standings: Sequence[Standing]) -> str:
    """For a row that has no room for more."""
    states = {it.state for it in standings}
    if states == {"merged"}:
        return "merged" if all(it.place == "remote" for it in standings) else "merged locally"
    if worst := [state for state in ("conflict", "reverted") if state in states]:
        return worst[0]
    pushed = {it.pushed for it in standings}
    words = ["behind"] if any(it.behind for it in standings) else []
    if pushed == {"delivered"}:
        words.append("pushed")
    elif "no" in pushed:
        words.append("not pushed")
    return ", ".join(words)


def _facts(standing: Standing) -> list[str]:
    facts = [_state(standing)]
    if not standing.is_merged and standing.delivered and standing.tip != standing.delivered:
        facts.append(f"its branch {'has moved since delivery' if standing.tip else 'is gone'}")
    if standing.pushed in (None, "no-remote"):
        return facts
    if not standing.is_merged:
        facts.append(_pushed(standing))
    seen = standing.remote_seen_at
    return [*facts, f"remote as of {age(seen)} ago" if seen else "remote as of an unknown time"]


def _state(standing: Standing) -> str:
    default = f"your local {standing.against}" if standing.place == "local" else standing.against
    behind = f"{count(standing.behind, 'commit')} behind"
    state = standing.state
    match state:
        case "merged":
            return f"merged into {default}"
        case "reverted":
            return f"{default} had it, and has undone some or all of it"
        case "conflict":
            return f"{behind} {default}, in conflict in {some_of(standing.conflicts)}"
        case "open" if standing.behind:
            return f"{behind} {default}, with no conflict"
        case "open":
            return f"up to date with {default}"
        case "empty":
            return f"no commit that {default} lacks"
        case "unknown":
            return f"how it stands to the default branch is unknown ({standing.unknown})"


def _pushed(standing: Standing) -> str:
    if standing.pushed_commit is None:
        return "not pushed"
    if standing.pushed == "delivered":
        return "pushed"
    return f"pushed at {standing.pushed_commit[:7]}, which is not the delivered commit"
