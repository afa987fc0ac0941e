"""`crew relieve`: who has which unfinished issue, and taking them from a machine that is gone."""

from collections.abc import Callable
from typing import Any

from . import machine
from .arbiter import Arbiter
from .http import Refused
from .issue import Issue
from .protocol import SourceError, respond, run_and_leave
from .rounds import Bid, Standing, release_comment
from .service import Service

_WHY = "was relieved of this issue. Any work that it has not pushed stays on that machine."


def main(connect: Callable[[], Service]) -> None:
    def handle(request: dict[str, Any]) -> object:
        name, is_dry = str(request.get("machine") or ""), bool(request.get("dryRun"))
        return {"tasks": relieve(connect(), name, dry_run=is_dry)}

    run_and_leave(lambda: respond(handle))


def relieve(service: Service, name: str, *, dry_run: bool) -> list[dict[str, object]]:
    """Every machine's unfinished issues, of which only those of `name` are changed."""
    if machine.is_this_one(name):
        raise SourceError(f"{name} is this machine. `crew cleanup TASK` gives up one of its tasks.")
    arbiter, tasks = Arbiter(service), []
    for listed in {it.ref: it for it in service.maybe_claimed()}.values():
        issue, now = listed, arbiter.read(listed)
        if _open_bid_of(name, now):
            # The list may be old by now. The comments come last, since they say whose move it is.
            issue = service.fetch(issue.ref)
            now = arbiter.read(issue)
        if not (now.holder and now.is_open):
            continue
        holder = now.holder.machine
        task = {"id": issue.id, "title": issue.title, "machine": holder}
        outcome: dict[str, object] = {"isHere": machine.is_this_one(holder)}
        if bid := _open_bid_of(name, now):
            outcome = _take(service, issue, bid, dry_run)
        tasks.append({**task, **outcome})
    return tasks


def _open_bid_of(name: str, now: Standing) -> Bid | None:
    bid = now.holder if now.is_open else None
    return bid if name and bid and machine.id_in(bid.machine) == machine.id_in(name) else None


def _take(service: Service, issue: Issue, bid: Bid, dry_run: bool) -> dict[str, object]:
    arbiter = Arbiter(service)
    state, problem = arbiter.way_back(issue, bid), None
    if not dry_run:
        try:
            if state:
                service.put_back(issue, state)
        except Refused as refusal:
            state, problem = "", str(refusal)
        # Last, since no other machine touches the issue until then.
        service.post(issue, release_comment(bid, _WHY))
    where = {"state": state or issue.state, "moved": bool(state)}
    return {"relieved": True, **where, **({"problem": problem} if problem else {})}
