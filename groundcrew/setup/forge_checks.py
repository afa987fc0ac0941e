"""Checks each configured forge: its secrets, its token, and which clones it serves."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from groundcrew import git
from groundcrew.config.model import Config
from groundcrew.forges.forge import Forge, configured
from groundcrew.forges.remotes import urls_of
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.foundation.text import count, some_of
from groundcrew.git import layout
from groundcrew.setup import base_directory, bundle_checks
from groundcrew.setup.checks import Check, passed

_NAMES_SHOWN = 8


def examine(config: Config) -> list[Check]:
    forges = configured(config)
    if not forges:
        return []
    clones = base_directory.clones_in(config.base_directory)
    unserved = dict(zip(clones, map_parallel(partial(_urls, config), clones), strict=True))
    checks = [check for forge in forges.values() for check in _forge(forge, unserved)]
    if unserved and passed(checks):
        names = some_of(list(unserved), _NAMES_SHOWN)
        checks.append(Check("ok", "forges", f"none serves {names}, so work there is not pushed."))
    return checks


def _urls(config: Config, repo: str) -> list[str]:
    clone = config.base_directory / repo
    with suppress(CrewError):
        if common := layout.common_folder(clone):
            return urls_of(git.in_clone(common, clone), config.settings.git.remote)
    return []


def _forge(forge: Forge, unserved: dict[str, list[str]]) -> Iterator[Check]:
    """Takes the clones that it serves out of `unserved`."""
    yield from bundle_checks.peculiarities(forge)
    try:
        lacking, commands = list(bundle_checks.lacking(forge)), forge.manifest.commands
    except CrewError as error:
        yield Check("fail", forge.label, str(error))
        return
    untried = {"open": commands.open, "list": commands.list, "log": commands.log}
    yield from bundle_checks.missing_programs(forge, **untried)
    try:
        found = list(_round_trip(forge, _take_own(forge, unserved)))
    except CrewError as error:
        found = [Check("fail", forge.label, f"it does not work: {error}")]
    # A bundle may declare a secret that it can do without; only the round trip tells.
    yield from (Check("warn" if passed(found) else "fail", forge.label, it) for it in lacking)
    yield from found


def _take_own(forge: Forge, unserved: dict[str, list[str]]) -> dict[str, str]:
    own = set(forge.serves({url for urls in unserved.values() for url in urls}))
    clones = [clone for clone, urls in unserved.items() if own.intersection(urls)]
    return {clone: next(url for url in unserved.pop(clone) if url in own) for clone in clones}


def _round_trip(forge: Forge, served: dict[str, str]) -> Iterator[Check]:
    access = forge.probe(set(served.values()))
    troubled = defaultdict(list)
    for clone, url in served.items():
        if access and url in access.problems:
            troubled[access.problems[url]].append(clone)
    for problem, clones in troubled.items():
        yield Check("warn", forge.label, f"{some_of(clones, _NAMES_SHOWN)}: {problem}")
    token = f"its token is {access.account}'s" if access else "it has no probe to try its token"
    if served:
        names = some_of(list(served), _NAMES_SHOWN)
        detail = f"{token}, and it serves {count(len(served), 'clone')}: {names}"
        yield Check("ok", forge.label, detail)
    else:
        detail = f"{token}, but no clone's remote is on it. Compare its address with theirs."
        yield Check("warn", forge.label, detail)
