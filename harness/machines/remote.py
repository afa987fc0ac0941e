"""xdist's workers on other machines (`--tx ssh=…`), each in its own copy of the project.

xdist would run whatever it found there. Here a copy has to be the same as this one first.
"""

import json
import os
import re
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import execnet
import pytest

from ..gherkin.features import NEVER_SEARCHED
from ..gherkin.places import short
from ..report.folder import IGNORED
from ..workers import is_remote
from . import copies, fingerprints

_FOUND = "crewspec_found"
#: Options that need this machine's disk or terminal, and why.
LOCAL_OPTIONS = {
    "pause": "--pause needs this terminal",
    "rescore": "rescoring reads the transcripts on this machine",
    "lf": "--lf reads the last run's failures on this machine",
    "failedfirst": "--ff reads the last run's failures on this machine",
    "newfirst": "--nf reads the last run's tests on this machine",
    "stepwise": "--sw reads the last run's failure on this machine",
}
#: Folders that each machine fills for itself.
MADE = (*NEVER_SEARCHED, "__pycache__")
MOST_NAMED = 5
#: Runs on the worker. As JSON, since a channel takes no file name that is not UTF-8.
SURVEY = """
import json, os
from crewspec.machines import copies, fingerprints
folder, options, names, made = json.loads(channel.receive())
os.chdir(folder)
os.environ["PYTEST_ADDOPTS"] = options
files = copies.survey(names, made) if names else {}
channel.send(json.dumps([os.getcwd(), fingerprints.of_crewspec(), files]))
"""


def set_up(config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):
        _check_found_paths(config)
        return
    if config.getoption("numprocesses") == 0:  # xdist's way to turn all workers off
        return
    if config.getoption("numprocesses"):
        advice = "leave it out, and write --tx 4*ssh=HOST for four there or --tx 4*popen for here"
        raise pytest.UsageError(f"-n would take the place of the workers of --tx; {advice}")
    for name, reason in LOCAL_OPTIONS.items():
        if config.getoption(name, None):
            raise pytest.UsageError(f"{reason}, so it cannot use a remote worker; leave out --tx")
    if config.getoption("dist") == "no":  # xdist would run everything here without a word
        config.option.dist = "load"
    config.pluginmanager.register(RemoteWorkers(config))


def _check_found_paths(config: pytest.Config) -> None:
    """In a copy that has neither `.git` nor a crewspec.yaml, fewer folders are searched."""
    wanted = vars(config)["workerinput"].get(_FOUND)
    if wanted is not None and (odd := set(wanted) ^ set(_paths_of(config))):
        raise pytest.UsageError(
            f"only one of the two machines finds {_some(sorted(odd))}; make the copies alike, "
            "or name the features to run"
        )


class RemoteWorkers:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._folder = config.invocation_params.dir
        #: Where `--rsyncdir` puts this folder, from a worker's own; None if it does not.
        self._copy: str | None = None
        self._specs: list[Any] = []
        self._reached = 0

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionstart(self) -> Generator[None]:
        try:
            return (yield)
        except (execnet.HostNotFound, execnet.RemoteError, EOFError, OSError) as error:
            if self._reached == len(self._specs):
                raise
            raise pytest.UsageError(
                f"cannot start the worker {_name_of(self._specs[self._reached])} "
                f"({_last_words(error)}); check that ssh logs in with no password, and that "
                "python= and chdir= are right"
            ) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self) -> Generator[None, object, object]:
        try:
            return (yield)
        except execnet.HostNotFound as error:  # in place of a worker that has died
            pytest.exit(f"the worker {error} is lost, and cannot be reached again")

    def pytest_xdist_setupnodes(self, config: pytest.Config, specs: list[Any]) -> None:
        """xdist would put its pytest into the project there, and refuse a relative path."""
        self._specs = specs
        manager = vars(config.pluginmanager.getplugin("dsession"))["nodemanager"]
        asked = [*config.getoption("rsyncdir"), *config.getini("rsyncdirs")]
        manager.roots = [Path(root).resolve() for root in asked]
        for root in filter(self._folder.is_relative_to, manager.roots):
            self._copy = os.path.relpath(self._folder, root.parent)
        patch = pytest.MonkeyPatch()
        patch.setattr("xdist.workermanage.make_reltoroot", self._portable)
        config.add_cleanup(patch.undo)

    def _portable(self, _roots: object, arguments: list[str]) -> list[str]:
        return [fingerprints.portable(word, self._folder) for word in arguments]

    def pytest_xdist_newgateway(self) -> None:
        self._reached = min(self._reached + 1, len(self._specs))

    def pytest_configure_node(self, node: Any) -> None:
        if is_remote(str(node.gateway.spec)):
            self._enter_and_check(node.gateway)
            if self._config.args_source != pytest.Config.ArgsSource.ARGS:
                node.workerinput[_FOUND] = _paths_of(self._config)

    def _enter_and_check(self, gateway: Any) -> None:
        name = _name_of(gateway.spec)
        ours = {} if self._copy else self._files
        options = fingerprints.portable(os.environ.get("PYTEST_ADDOPTS", ""), self._folder)
        try:
            channel = gateway.remote_exec(SURVEY)
            channel.send(json.dumps([self._copy or ".", options, list(ours), MADE]))
            folder, crewspec, theirs = json.loads(channel.receive())
            channel.waitclose()
        except (execnet.RemoteError, OSError) as error:
            raise pytest.UsageError(
                f"the worker {name} lacks this version of crewspec ({_last_words(error)}); "
                "install it there, and name its Python with //python=PATH"
            ) from None
        if crewspec != self._crewspec:
            problem = f"the worker {name} has another version of crewspec"
            raise pytest.UsageError(f"{problem}; install the same wheel or commit on both machines")
        odd = copies.differences(self._folder, ours, theirs)
        if odd := [path for path in odd if not self._is_written_by_a_run(path)]:
            raise pytest.UsageError(
                f"the worker {name} would test something else, since its {folder} differs in "
                f"{_some(odd)}; copy the project there, and name the copy with //chdir=FOLDER"
            )

    def _is_written_by_a_run(self, name: str) -> bool:
        reports, record = map(self._config.getoption, ("report_dir", "durations_file"))
        path = self._folder / name
        return path == self._folder / record or (
            path.parent == self._folder / reports and path.name in IGNORED
        )

    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """xdist would print a traceback, and start it again and again."""
        if error and not hasattr(node, "workerinfo"):
            name = _name_of(node.gateway.spec)
            raise pytest.UsageError(f"the worker {name} cannot run this: {_last_words(error)}")

    @cached_property
    def _crewspec(self) -> str:
        return fingerprints.of_crewspec()

    @cached_property
    def _files(self) -> copies.Files:
        names = copies.names_in(self._folder, MADE)
        return {name: fingerprints.of_file(self._folder / name) for name in names}


def _paths_of(config: pytest.Config) -> list[str]:
    return [short(Path(os.path.abspath(path))) for path in config.args]


def _name_of(spec: Any) -> str:
    """Without the rest of its spec, which may set a secret."""
    return str(spec.ssh or spec.socket or spec.chdir or spec.id)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _last_words(error: object) -> str:
    """Of a traceback from another machine."""
    last = str(error).strip().rpartition("\n")[2]
    return re.sub(r"^[\w.]*UsageError: ", "", last) or type(error).__name__
