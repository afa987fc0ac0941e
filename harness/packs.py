"""The packs of steps. Each is a folder in steps/, and is listed here with what it brings along.

Code is named as text, so that `gherkin` can load a pack without knowing what it is about.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Pack(NamedTuple):
    #: For the reference: what it is for, and lines that use the few steps that most people need.
    purpose: str = ""
    first_steps: tuple[str, ...] = ()
    #: Whether it is in use where crewspec.yaml has no `packs:`.
    by_default: bool = True
    #: A regular expression for its name. If it has one, then without `packs:` it leaves alone a
    #: scenario that has none of that, nor of its steps, tags and names.
    called: str | None = None
    #: Whether its suites were written for Cucumber, and so are read and linted by its rules.
    follows_cucumber: bool = False
    #: The packs that come with it, since it builds on their sentences.
    needs: tuple[str, ...] = ()
    #: Those of its modules of steps that are there only beside another pack, with that pack.
    only_beside: dict[str, str] = {}
    #: Modules with pytest hooks or fixtures.
    plugins: tuple[str, ...] = ()
    #: For each kind of `doc=` that it adds, a function that reads the text or raises `BadYaml`.
    doc_readers: dict[str, str] = {}
    #: A mapping of names to `ParameterType`s. In the pack's steps, a parameter or a column has the
    #: type of its name.
    parameter_types: str | None = None
    #: The tags that mean something to it, and the `${NAME}`s that it fills in.
    tags: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    #: Each takes a `ScenarioTemplate` and the `Vocabulary`, and yields (line, problem) pairs.
    scenario_checks: tuple[str, ...] = ()
    #: Each takes the `FeatureSource`s of a whole `crewspec lint`, by path, and yields `Problem`s.
    suite_checks: tuple[str, ...] = ()
    #: A module that tells reports of its part of a world: `events`, `evidence`, `note_secrets`.
    witness: str | None = None


PACKS = {
    "cli": Pack(
        purpose="any command-line program",
        first_steps=(
            'Given a file "a.txt" with "one\\ntwo\\n"',
            'When I run "wc -l a.txt"',
            'Then the output is "2 a.txt"',
            'And the file "a.txt" contains "two"',
            'When I try to run "wc missing"',
            "Then it fails with exit code 1",
            'And the error output contains "missing"',
        ),
        doc_readers={"data": "crewspec.world.data:written"},
        parameter_types="crewspec.world.parameters:TYPES",
        names=("ROOT", "HOME"),
    ),
    "http": Pack(
        purpose="stand-in servers, and requests to a local service",
        first_steps=(
            'Given a loopback server "api"',
            'And the server "api" answers "GET /rates" with 200 and "1.25"',
            'And the service is at "127.0.0.1:${port}"',
            'When I request "GET /price"',
            "Then the response has the status 200",
            'And the response contains "12.50"',
            'And the server "api" received "GET /rates" 1 time',
        ),
        needs=("cli",),
        doc_readers={"answer": "crewspec.world.http.script:read_answer"},
        parameter_types="crewspec.world.http.parameters:TYPES",
    ),
    "crew": Pack(
        purpose="an implementation of crew",
        called=r"(?i:(?<![a-z])(?:ground)?crew(?![a-z]))",
        first_steps=(
            'Given a cloned repo "alpha"',
            'And a backlog of 2 tasks for "alpha"',
            'And the setting "orchestrator.maximumInProgress" is 1',
            "When the orchestrator ticks",
            'Then "TASK-1" is running with a worktree of "alpha"',
            'And "TASK-2" is queued as "slots-full"',
            'And the source heard "claimed" for "TASK-1"',
            'When I clean up "TASK-1" by force',
            'Then "TASK-1" has no workspace',
        ),
        needs=("cli",),
        plugins=(
            "crewspec.crew.plugin",
            "crewspec.crew.crashes",
            "crewspec.crew.catalog",
            "crewspec.implementing.many_failures",
        ),
        doc_readers={
            "script": "crewspec.crew.agent_script:compile_script",
            "attempts": "crewspec.crew.agent_script:compile_attempts",
            "record": "crewspec.crew.parameters:read_record",
            "event": "crewspec.crew.parameters:read_event",
        },
        parameter_types="crewspec.crew.parameters:TYPES",
        tags=("sandbox", "core", "catalog", "extended", "real-agents"),
        names=("BASE", "CONFIG", "STATE", "WORKSPACE", "WORKSPACES", "RECORD", "TOKEN", "model"),
        scenario_checks=("crewspec.crew.script_checks:lint",),
        suite_checks=("crewspec.crew.catalog:lint",),
        witness="crewspec.report.crew_world",
    ),
    "conversation": Pack(
        purpose="an agent, turn by turn",
        first_steps=(
            "Given a conversation with the agent under test",
            'When I say "Where is order 7?"',
            'Then "find_order" was called',
            'And the answer contains "shipped"',
        ),
        only_beside={"crew_task": "crew"},
        plugins=(
            "crewspec.conversation.options",
            "crewspec.conversation.plugin",
            "crewspec.conversation.progress",
            "crewspec.conversation.selection",
        ),
        scenario_checks=("crewspec.conversation.planning:lint",),
    ),
    "aruba": Pack(
        by_default=False,
        follows_cucumber=True,
        plugins=("crewspec.aruba.plugin",),
        suite_checks=("crewspec.aruba.support_code:lint",),
    ),
}
DEFAULT_PACKS = tuple(name for name, pack in PACKS.items() if pack.by_default)


def with_needs(names: Iterable[str]) -> tuple[str, ...]:
    """These packs and those that they build on, in the order of the table."""
    wanted = {each for name in names for each in (name, *PACKS[name].needs)}
    return tuple(name for name in PACKS if name in wanted)


def plugins_of(names: Iterable[str]) -> list[str]:
    return [plugin for name in names for plugin in PACKS[name].plugins]
