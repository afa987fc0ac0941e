"""A world with crew in it: its config, repos, sources and agents, and their observers."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from .. import operations
from ..gherkin.calls import NAME, StepCall, written_in
from ..gherkin.spelling import slip_for
from ..world.matchers import mentions
from ..world.polling import Mismatch
from ..world.world import World
from . import agents, contract
from .config_file import ConfigFile
from .contract import DEFAULT_SOURCE, SANDBOX_VARIABLE, Places, slug, task_id
from .observers.forge import Forge
from .observers.git import Git
from .observers.log import Log
from .observers.state import State
from .observers.tmux import Tmux
from .repos import Repos
from .script_checks import is_script
from .sources import FixtureSource


class CrewWorld(World):
    """It starts configured: the source "fixture", with no tasks, and the agent "scripted"."""

    EXAMPLE_NAMES = "${HOME} or ${WORKSPACE:TASK-1}"
    SEALED = True

    contract = contract
    operations = operations

    def __init__(
        self, root: Path, wait: float, crew: Sequence[str], *, confined: bool = False
    ) -> None:
        super().__init__(root, wait)
        self.confined = confined
        self.places = places = Places(
            config=Path(self.env["XDG_CONFIG_HOME"], "groundcrew"),
            state=Path(self.env["XDG_STATE_HOME"], "groundcrew"),
            base=self.home / "dev",
        )
        places.base.mkdir()
        self.borrow("bwrap")
        self.env["GROUNDCREW_TMUX_SOCKET"] = "scenario"

        self.crew = self.add_program("crew", crew, on_path=False)
        self.config = ConfigFile(self, places)
        self.repos = Repos(self, places, shared=root.parent / "repo-template")
        self.agents = agents.Agents(self, places, self.commands)
        self.sources: dict[str, FixtureSource] = {}
        #: For each source whose tasks the scenario gave, a function that lists their own ids.
        self.backlogs: dict[str, Callable[[], list[str]]] = {}

        self.git = Git(self, places)
        self.state = State(places)
        self.tmux = Tmux(self)
        self.log = Log(places)
        self.forge = Forge(self)

        if confined:
            self.stand_ins.blind_spot = "no record, since a sandbox may keep it from being written"
        else:
            self.env[SANDBOX_VARIABLE] = "off"
            self.forge.watch_network()
        self.config.change(
            {
                "workspace": {"baseDirectory": str(self.places.base)},
                "agents": {"default": "scripted", "profiles": {"scripted": agents.PROFILE}},
            }
        )
        self.add_source(DEFAULT_SOURCE)

    def add_source(self, name: str) -> FixtureSource:
        self.sources[name] = FixtureSource(self, self.places, name)
        self.backlogs[name] = self.sources[name].ids
        self.config.change_source(name, {})
        return self.sources[name]

    def source(self, name: str | None = None) -> FixtureSource:
        name = name or DEFAULT_SOURCE
        if name not in self.sources:
            raise Mismatch(f'an earlier step: Given a source "{name}"', list(self.sources))
        return self.sources[name]

    def source_of(self, task: str) -> tuple[FixtureSource, str]:
        """The task's source, and that source's own id for it, as the source spells it."""
        name, _, own_id = task_id(task).partition(":")
        source = self.source(name)
        alike = [each for each in source.ids() if slug(f"{name}:{each}") == slug(task)]
        return source, alike[0] if alike and own_id not in alike else own_id

    def begin(self, call: StepCall) -> None:
        super().begin(call)
        for task in _tasks_in(call):
            if is_script(call):
                self.story.at_the_end(partial(self.check_task, task))
            elif call.is_check:
                self.check_task(task)

    def require_a_run(self, claim: str) -> None:
        """For a claim about crew, a line that ran some other program is not enough."""
        calls = self.story.calls
        if calls and calls[-1].definition.pack == "crew":
            ran = [result.command for result in self.commands.history if result.line]
            if not (self.crew.history or any(mentions(line, "crew") for line in ran)):
                expected = f"crew to have run before the claim of {claim}"
                raise Mismatch(expected, "no such run so far")
        super().require_a_run(claim)

    def check_task(self, task: str) -> None:
        """Nothing ever happens to a misspelt task, so any claim of absence about it would hold."""
        name, colon, own_id = task_id(task).partition(":")
        actions = [call for call in self.story.actions if not is_script(call)]
        if name in self.backlogs:
            self._check_in_backlog(name, own_id, actions)
        elif colon:
            self._check_elsewhere(name, own_id, actions)

    def _check_in_backlog(self, name: str, own_id: str, actions: list[StepCall]) -> None:
        ids, wanted = self.backlogs[name](), slug(f"{name}:{own_id}")
        if wanted in (slug(f"{name}:{each}") for each in ids):
            return
        # It may be no task of the backlog on purpose, as with a stray session or an old record.
        if self.places.record(f"{name}:{own_id}").exists():
            return
        if ids:
            actions = list(filter(_may_give_a_task, actions))
        elif not all(call.definition.pack for call in actions):
            return
        if not (written_in(actions, own_id) or written_in(actions, wanted)):
            raise Mismatch(f"{own_id} in the backlog that the scenario gave {name}", ids)

    def _check_elsewhere(self, name: str, own_id: str, actions: list[StepCall]) -> None:
        """Such a source may make its ids up, so only a near miss of a word is refused."""
        configured = str(self.config.settings.get("sources", "todo-txt"))
        if not (mentions(configured, name) or written_in(actions, name)):
            raise Mismatch(f"a source {name} for the task {own_id}", list(self.backlogs))
        if not written_in(actions, own_id, any_case=True):
            words = re.findall(r"[\w-]+", "\n".join(call.text for call in actions))
            if meant := slip_for(own_id, words, among_alike=True):
                raise Mismatch(f"a step that gives the task {own_id}", f'only "{meant}"')

    def instead(self, call: StepCall) -> list[str]:
        task = call.arguments.get("task") if call.definition.pack else None
        return [*super().instead(call), *(self._about(task) if task else [])]

    def _about(self, task: str) -> Iterator[str]:
        if record := self.state.record(task):
            state = {key: record[key] for key in ("state", "outcome", "reason") if key in record}
            yield f"its record says {state}"
        else:
            yield f"it has no record; {self.nearest_to(self.places.record(task))}"
        if verdict := self.state.verdict(task):
            yield f"it is queued as {verdict['skipReason']} {verdict.get('detail', '')}".rstrip()
        launches, session = len(self.agents.launches(task)), self.tmux.state_of(task)
        yield f"its agent was launched {launches} time(s), and its session is {session}"
        name, _, own_id = task_id(task).partition(":")
        if name in self.sources:
            journal = self.sources[name].journal
            calls = sorted({call["command"] for call in journal.calls()})
            heard = [event["type"] for event in journal.events(own_id)]
            yield f"its source was called with {calls}, and heard {heard} for it"

    def mishaps(self) -> list[str]:
        return [*super().mishaps(), *self.agents.mishaps()]

    def value_of(self, name: str, argument: str | None) -> str | Path | None:
        value = super().value_of(name, argument)
        return self.places.named(name, argument) if value is None else value

    def shell_commands(self) -> dict[str, list[str]]:
        tmux = [self.real("tmux"), "-L", self.env["GROUNDCREW_TMUX_SOCKET"]]
        return {**super().shell_commands(), "tmux": tmux}


def _may_give_a_task(call: StepCall) -> bool:
    """Apart from those in the backlog. Not one that may fail, nor a repo's name or a title."""
    only_names_things = "repos" in call.arguments or call.step.datatable is not None
    return not (call.arguments.get("trying") or (call.definition.pack and only_names_things))


def _tasks_in(call: StepCall) -> list[str]:
    """Those that a step of ours names, as its subject or in a `${WORKSPACE:...}`."""
    if not call.definition.pack:
        return []
    names = [task for name, task in NAME.findall(call.text) if name in ("WORKSPACE", "RECORD")]
    return list(filter(None, [call.arguments.get("task"), *names]))
