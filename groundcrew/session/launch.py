"""Starts an agent in tmux.

The prompt and the environment travel in private files. On tmux's command line they would show in
`ps`, fail near 16 KB, and be mixed with the environment of a server that was started long ago.
"""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from groundcrew import bell, files, names, places, process
from groundcrew.config.model import Config
from groundcrew.errors import CrewError
from groundcrew.sandbox import runner
from groundcrew.session import prompts, script, tmux
from groundcrew.session.model import AgentCommand, Checkout, Launch
from groundcrew.session.presets import choice

# These describe the terminal or the shell that crew ran in, or bash will not have them set.
_NOT_HANDED_ON = re.compile(
    r"TERM|TMUX|TMUX_PANE|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|(SHELL|BASH)OPTS|E?UID|PPID"
    r"|BASH_VERSINFO|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)"
)
_CLEAN_START = 'exec /usr/bin/env -i TERM="$TERM" TMUX="$TMUX" TMUX_PANE="$TMUX_PANE" /bin/sh "$0"'

# The trap lets the wrapper outlast a signal that ends the agent. Secrets are wiped once read.
_WRAPPER = """\
trap : INT QUIT TERM
exec 9<> {lifeline}
echo {run_id} $$ > {started}
. {environment}
: > {environment}
cd {workspace} && {agent} 9>&-
status=$?
{tmux} capture-pane -p -J -t "$TMUX_PANE" > {screen}
echo $status > {exit_status}
[ -p {bell} ] && echo 1<> {bell}
"""


def start(launch: Launch, command: AgentCommand, prompt: str) -> None:
    """Returns once tmux has the session; how the agent fares is for later ticks to see."""
    folder = launch.folder
    environment = _environment(launch)
    if program := script.missing_program(
        command.template, environment["PATH"], str(launch.workspace)
    ):
        raise CrewError(not_found(program, launch.profile_name))
    values = {"prompt": prompt, "model": launch.profile.model, "sessionId": command.session_id}
    agent_script = script.render(command.template, {k: v or "" for k, v in values.items()})

    folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.hand_in()
    folder.make_ready()
    _write(folder.agent_script, agent_script)
    if runner.is_on():
        from groundcrew.session.confinement import agent

        shim, argv = agent.crew_shim(launch), agent.supervisor_command(launch, command, environment)
        # The supervisor runs the agent's crew commands, which need all that this crew has.
        environment = _handed_on(os.environ) | _pinned(launch.config)
    else:
        shim, argv = _crew_shim(launch.config), ["/bin/sh", str(folder.agent_script)]
    _write(folder.bin / "crew", shim, mode=0o700)
    _write(folder.wrapper, _wrapper(launch, argv))
    _write(folder.environment, _exports(environment))
    try:
        tmux.new_session(
            names.session_name(launch.slug),
            ["/bin/sh", "-c", _CLEAN_START, str(folder.wrapper)],
            cwd=launch.workspace,
        )
    except tmux.TmuxError:
        # An agent that ends at once can take its session away before the options are set.
        if not folder.has_started(launch.run_id):
            folder.environment.unlink()
            raise


def admit(config: Config, task_id: str, checkout: Checkout) -> None:
    """Lets the task's running agent commit in a worktree that was added after its launch."""
    from groundcrew.sandbox.folder import SandboxFolder

    if SandboxFolder(names.slug_of(task_id)).path.exists():
        from groundcrew.session.confinement import agent

        agent.admit(config, task_id, checkout)


def check_config(config: Config, profile_name: str) -> None:
    """Raise now, before anything is claimed, for mistakes that would fail every launch."""
    prompts.template_of(config)
    check_network(config)
    profile = config.agents.profiles[profile_name]
    for key, template in (("command", profile.command), ("resume", profile.resume)):
        try:
            script.render(template or "", {})
        except CrewError as error:
            where = f"{config.file}: agents.profiles.{profile_name}.{key}"
            raise CrewError(f"{where}: {error}") from None


def check_network(config: Config) -> None:
    settings = config.settings.sandbox
    lists = {"network": settings.network or [], "additionalNetwork": settings.additional_network}
    for key, entries in lists.items():
        for entry in entries:
            from groundcrew.sandbox import hosts

            if hosts.parse(entry) is None:
                raise CrewError(
                    f'{config.file}: sandbox.{key} has "{entry}". Write host, *.host or host:port, '
                    "with no scheme and no path."
                )


def missing_agent(config: Config, profile_name: str) -> str | None:
    """The profile's executable, if a launch would not find it."""
    profile = config.agents.profiles[profile_name]
    variables = os.environ | config.settings.workspace.environment | profile.environment
    text = choice.program_of(profile_name, profile)
    return script.missing_program(text, variables.get("PATH", os.defpath))


def not_found(program: str, profile_name: str) -> str:
    return (
        f"the agent executable {program} was not found. Install it, or correct "
        f"agents.profiles.{profile_name}.command."
    )


def _environment(launch: Launch) -> dict[str, str]:
    inherited = dict(os.environ)
    if runner.is_on():
        from groundcrew.session.confinement import agent

        inherited = agent.inherited_environment(launch)
    environment = (
        _handed_on(inherited)
        | launch.config.settings.workspace.environment
        | launch.profile.environment
        | {"GROUNDCREW_WORKSPACE": str(launch.workspace), "GROUNDCREW_TASK_ID": launch.task_id}
    )
    return environment | {"PATH": f"{launch.folder.bin}:{environment.get('PATH', os.defpath)}"}


def _handed_on(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in variables.items() if not _NOT_HANDED_ON.fullmatch(name)}


def _pinned(config: Config) -> dict[str, str]:
    return {
        "GROUNDCREW_CONFIG": str(config.file),
        "XDG_CONFIG_HOME": str(places.config_home().parent),
        "XDG_STATE_HOME": str(places.state_home().parent),
    }


def _crew_shim(config: Config) -> str:
    """This very crew, with its config and state, whatever the agent's folder and variables."""
    crew = shlex.join(process.own_python("-m", "groundcrew"))
    return f'#!/bin/sh\n{_exports(_pinned(config))}exec {crew} "$@"\n'


def _wrapper(launch: Launch, argv: list[str]) -> str:
    folder = launch.folder
    words = {
        "run_id": launch.run_id,
        "lifeline": folder.lifeline,
        "started": folder.started,
        "environment": folder.environment,
        "workspace": launch.workspace,
        "screen": folder.screen,
        "exit_status": folder.exit_status,
        "bell": bell.path(),
    }
    quoted = {name: shlex.quote(str(word)) for name, word in words.items()}
    # The agent's PATH and TMUX_TMPDIR need not be crew's.
    program, *options = tmux.command()
    client = shlex.join([process.find_program(program) or program, *options])
    where = f"TMUX_TMPDIR={shlex.quote(os.environ.get('TMUX_TMPDIR') or '/tmp')}"
    return _WRAPPER.format(agent=shlex.join(argv), tmux=f"{where} {client}", **quoted)


def _exports(variables: dict[str, str]) -> str:
    return "".join(
        f"export {name}={shlex.quote(value)}\n"
        for name, value in variables.items()
        if name.isidentifier() and name.isascii()
    )


def _write(file: Path, text: str, mode: int = 0o600) -> None:
    files.write_atomically(file, os.fsencode(text), mode=mode, durable=False)
