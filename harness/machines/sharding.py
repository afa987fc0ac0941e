"""`--shard` and `--record-durations`: choosing this shard's tests, and noting how each went.

A run that only records is the one shard of one. Whichever process collects makes the split.
"""

import json
import shlex
from collections import Counter
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from ..gherkin.collection import PROJECT, SCENARIO, VOCABULARY
from ..gherkin.lint.problem import shown
from ..gherkin.places import short
from ..masking import SECRETS
from ..report.plan import options_of
from ..report.results import Shard, ShardTest, Split, dumps
from ..report.writer import SHARD
from ..settings import FILE_NAME
from . import durations, fingerprints
from .split import deal, weights_of

_SENT = "crewspec_shard"
BUDGET_OPTIONS = ("max_cost", "max_tokens", "max_seconds")


class Share(msgspec.Struct):
    """What the process that collects tells the one that reports."""

    split: Split
    #: By pytest's name for each.
    tests: dict[str, ShardTest]
    #: How many of them the record lacks, and how long they should all take.
    unrecorded: int
    seconds: float


def pytest_configure(config: pytest.Config) -> None:
    if sent := getattr(config, "workerinput", {}).get(_SENT):
        recorded, channel = sent
        chooser = Chooser(config, json.loads(recorded), channel.send)
    else:
        _refuse_what_needs_the_whole(config)
        keeper = Keeper(config)
        config.pluginmanager.register(keeper)
        chooser = Chooser(config, keeper.recorded, keeper.take_share)
    config.pluginmanager.register(chooser)


def _refuse_what_needs_the_whole(config: pytest.Config) -> None:
    if not config.getoption("shard"):
        return
    if config.getoption("record_durations"):
        problem = "a shard must not change the record that the others are split by"
        raise pytest.UsageError(f"{problem}; give --record-durations to `crewspec merge`")
    if config.getoption("update"):
        problem = "--update has to see all the scenarios that share a file"
        raise pytest.UsageError(f"{problem}; leave out --shard")
    if config.pluginmanager.has_plugin("crewspec.mutation.plugin"):
        problem = "`crewspec mutate` judges a saboteur by all its scenarios"
        raise pytest.UsageError(f"{problem}; leave out --shard, and use -n or --tx")


class Chooser:
    def __init__(
        self, config: pytest.Config, recorded: dict[str, float], tell: Callable[[str], None]
    ) -> None:
        shard: tuple[int, int] = config.getoption("shard") or (1, 1)
        self._number, self._total = shard
        self._recorded = recorded
        self._tell = tell

    # Last of all: after every other selection, and once secrets are noted in all the features.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None]:
        yield
        whole = sorted(items, key=_name_of)
        names = list(map(_name_of, whole))
        weights = weights_of(names, self._recorded)
        shards = deal(weights, list(map(_group_of, whole)), self._total)
        own = {whole[place]: place for place, shard in enumerate(shards) if shard == self._number}
        others = [item for item in items if item not in own]
        sizes = Counter(shards)
        split = Split(
            selection=fingerprints.of_data(names),
            suite=fingerprints.of_texts(_files_of(config, items)),
            durations=fingerprints.of_data(weights),
            sizes=[sizes[number + 1] for number in range(self._total)],
            scenarios_elsewhere=sum(SCENARIO in item.stash for item in others),
        )
        tests = {item.nodeid: ShardTest(names[place], place) for item, place in own.items()}
        unrecorded = sum(test.name not in self._recorded for test in tests.values())
        seconds = sum(weights[place] for place in own.values()) / 1000
        self._tell(dumps(Share(split, tests, unrecorded, seconds)))
        if others:
            config.hook.pytest_deselected(items=others)
            items[:] = [item for item in items if item in own]
            config.hook.pytest_crewspec_sharded(config=config, own=items, whole=whole)


def _name_of(item: pytest.Item) -> str:
    """pytest's own name for a packaged feature depends on where crewspec is installed."""
    return f"{short(item.path)}::{item.nodeid.partition('::')[2]}"


def _group_of(item: pytest.Item) -> str | None:
    mark = item.get_closest_marker("xdist_group")
    return mark and str(mark.args[0] if mark.args else mark.kwargs.get("name", "default"))


def _files_of(config: pytest.Config, items: list[pytest.Item]) -> set[Path]:
    """Those of the tests, of the author's own steps, and of what says how they are run."""
    vocabularies = {item.stash[VOCABULARY] for item in items if VOCABULARY in item.stash}
    steps = {step.place[0] for each in vocabularies for step in each.definitions if not step.pack}
    settings = {item.stash[PROJECT].folder / FILE_NAME for item in items if PROJECT in item.stash}
    plugins = [name for name, _ in config.pluginmanager.list_name_plugin()]
    conftests = {Path(name) for name in plugins if name.endswith("conftest.py")}
    tests = {item.path for item in items}
    return set(filter(Path.is_file, tests | steps | settings | conftests))


class Keeper:
    """In the main process."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._folder = config.invocation_params.dir
        self._file = self._folder / Path(config.getoption("durations_file")).expanduser()
        try:
            self.recorded = durations.read(self._file)
        except durations.BadRecord as error:
            raise pytest.UsageError(str(error)) from None
        self._share: Share | None = None
        self._seconds: Counter[str] = Counter()
        self._noted: set[str] = set()
        self._said: list[str] = []
        self._shard = self._described() if config.getoption("shard") else None
        if self._shard:
            config.stash[SHARD] = self._shard

    def _described(self) -> Shard:
        config = self._config
        number, total = config.getoption("shard")
        commit, changes = fingerprints.of_checkout(self._folder, but_for=self._file)
        limits = {name.replace("_", "-"): config.getoption(name, None) for name in BUDGET_OPTIONS}
        budget = "".join(f" --{name} {limit}" for name, limit in limits.items() if limit)
        return Shard(
            number=number,
            total=total,
            build=config.getoption("build_id") or fingerprints.build_id(),
            commit=commit,
            changes=changes,
            crewspec=fingerprints.of_crewspec(),
            options=fingerprints.portable(options_of(config) + budget, self._folder).strip(),
        )

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """A worker on another machine may have another record, and an empty shard no report."""
        channel = node.gateway.newchannel()
        channel.setcallback(self.take_share)
        node.workerinput[_SENT] = (json.dumps(self.recorded), channel)

    def take_share(self, text: str) -> None:
        """From each worker. xdist ends the run if their tests differ."""
        if not self._share:
            share = self._share = msgspec.convert(json.loads(text), Share)
            if self._shard:
                self._shard.split, self._shard.tests = share.split, list(share.tests.values())

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not (self._share and (test := self._share.tests.get(report.nodeid))):
            return
        self._seconds[report.nodeid] += round(report.duration * 1e6)
        test.failed |= report.failed
        if report.when not in ("setup", "call"):  # its teardown, or the death of its worker
            test.seconds = self._seconds.pop(report.nodeid) / 1e6
        if self._shard:
            for subject in getattr(report, "observed", {}).get("tested", []):
                self._note_program(self._shard, subject)

    def _note_program(self, shard: Shard, subject: dict[str, str]) -> None:
        """Only the project's own files: each machine has its own Python, and its own `.venv`."""
        if subject["kind"] == "program" and subject["command"] not in self._noted:
            self._noted.add(subject["command"])
            for path in map(Path, shlex.split(subject["command"])):
                is_own = not (path.is_absolute() or str(path).startswith("."))
                if is_own and (digest := fingerprints.of_file(self._folder / path)):
                    shard.programs[str(path)] = digest

    @pytest.hookimpl(tryfirst=True)  # before a report takes the exit status
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not self._share:
            return
        is_empty = session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED
        if is_empty and any(self._share.split.sizes):
            session.exitstatus = pytest.ExitCode.OK
        if self._shard:
            self._said.append(self._summary(self._shard, self._share))
        elif not self._config.getoption("collectonly"):
            self._record(session, self._share)

    def _summary(self, shard: Shard, share: Share) -> str:
        text = f"shard {shard}: {len(share.tests):,} of {sum(share.split.sizes):,} tests"
        if not self.recorded:
            return f"{text}, split by count, since {shown(self._file)} has no durations yet"
        unknown = f"; {share.unrecorded:,} of them not recorded" if share.unrecorded else ""
        return f"{text}, {share.seconds:,.1f} s by {shown(self._file)}{unknown}"

    def _record(self, session: pytest.Session, share: Share) -> None:
        plain = self._config.stash[SECRETS].masked(msgspec.to_builtins(list(share.tests.values())))
        try:
            count = durations.record(self._file, msgspec.convert(plain, list[ShardTest]))
            self._said.append(f"recorded {count:,} durations in {shown(self._file)}")
        except durations.BadRecord as error:
            self._said.append(str(error))
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for line in self._said:
            terminalreporter.write_line(line)
