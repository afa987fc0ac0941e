"""Finding the run's secrets: in the environment, in crewspec.yaml, in features and in worlds.

They are masked on the terminal here, and in each report where it is written.
"""

import os
from collections.abc import Generator, Iterable
from pathlib import Path

import pytest

from .. import settings
from ..gherkin.calls import StepCall
from ..gherkin.collection import SCENARIO, TEXTS, VOCABULARY
from ..gherkin.features import runs_of
from ..gherkin.inner_steps import InnerStep
from ..masking import SECRETS, Secrets
from ..world.plugin import WORLD
from .witnesses import witnesses_of

#: Those that an xdist worker has passed on to the main process.
_SENT = pytest.StashKey[set[str]]()


def pytest_configure(config: pytest.Config) -> None:
    config.stash[SECRETS] = Secrets()
    here = config.invocation_params.dir
    paths = [each.partition("::")[0] for each in getattr(config, "args", [])]  # --help has none
    _note_settings(config, [here, *(here / path for path in paths)])


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    """CI keeps what a run prints, often for more readers than the reports have."""
    config = session.config
    if not config.pluginmanager.has_plugin("terminalreporter"):
        return
    terminal = config.get_terminal_writer()
    write, secrets = terminal.write, config.stash[SECRETS]

    def write_masked(msg: str, **options: bool) -> None:
        write(secrets.masked(msg), **options)

    vars(terminal)["write"] = write_masked


def _note_settings(config: pytest.Config, folders: Iterable[Path]) -> None:
    """A file that cannot be read ends the run, since what it names would not be masked."""
    secrets = config.stash[SECRETS]
    try:
        secrets.note_settings(folders)
    except settings.BadSettings as error:
        raise pytest.UsageError(str(error)) from None
    secrets.note_config(list(map(str, config.invocation_params.args)))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """A report holds the whole text of a feature, also of the scenarios in it that do not run."""
    secrets = config.stash[SECRETS]
    features = {item.path: item.stash[SCENARIO].feature for item in items if SCENARIO in item.stash}
    _note_settings(config, {path.parent for path in features})
    for vocabulary in {item.stash[VOCABULARY] for item in items if VOCABULARY in item.stash}:
        for source in {each.compound.source for each in vocabulary.definitions if each.compound}:
            secrets.note_written("\n".join(source.lines))
    for path, feature in features.items():
        if secrets.is_named_in(text := config.stash[TEXTS][path]):
            secrets.note_written(text)
            outlines = [scenario for scenario in feature.scenarios.values() if scenario.examples]
            for steps in (steps for outline in outlines for steps in runs_of(outline)):
                secrets.note_config([[step.name, step.docstring] for step in steps])


def pytest_crewspec_before_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    """This step may unset a variable."""
    if world := request.node.stash.get(WORLD, None):
        request.config.stash[SECRETS].note(world.env)


@pytest.hookimpl(tryfirst=True)
def pytest_crewspec_put_off_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    """An inner step may set a variable to its caller's value, whether it runs now or later."""
    if isinstance(call.step, InnerStep):
        request.config.stash[SECRETS].note_written(call.text)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    secrets = item.config.stash[SECRETS]
    if call.when == "call" and SCENARIO in item.stash:
        secrets.note(os.environ)
        if world := item.stash.get(WORLD, None):
            secrets.note(world.env)
            for witness in witnesses_of(item):
                witness.note_secrets(world, secrets)
    if hasattr(item.config, "workerinput"):
        sent = item.config.stash.setdefault(_SENT, set())
        if len(sent) < len(secrets.values):
            vars(report)["secrets"] = list(secrets.values - sent)
            sent |= secrets.values
    return report


def take_in(config: pytest.Config, report: pytest.TestReport) -> None:
    """In the main process, before anything of this report is written."""
    config.stash[SECRETS].values.update(vars(report).pop("secrets", ()))
