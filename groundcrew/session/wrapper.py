"""Starts a session, in a shell script that notes how its program ended.

The environment travels in a private file. On tmux's command line it would show in `ps`, fail near
16 KB, and be mixed with the environment of a server that was started long ago.
"""

import shlex
from pathlib import Path

from groundcrew.foundation import files, names, wake_up
from groundcrew.session import lineage, tmux
from groundcrew.session.folder import SessionFolder

_CLEAN_START = 'exec /usr/bin/env -i TERM="$TERM" TMUX="$TMUX" TMUX_PANE="$TMUX_PANE" /bin/sh "$0"'
# The traps let the wrapper outlast a signal that ends the agent. Secrets are wiped once read.
_WRAPPER = """\
trap : INT QUIT
note_signal() {{ true > {signalled}; }}
trap note_signal TERM
exec 9<> {lifeline}
echo {run_id} $$ > {started}
. {environment}
: > {environment}
{marking}
cd {workspace} && {agent} 9>&-
status=$?
{capture} > {screen}
echo $status > {exit_status}
[ -p {wake_up} ] && echo 1<> {wake_up}
"""


def start(
    slug: str, run_id: str, workspace: Path, argv: list[str], environment: dict[str, str]
) -> None:
    """Returns once tmux has the session; how its program fares is for later ticks to see."""
    folder = SessionFolder(slug)
    words = {
        "run_id": run_id,
        "lifeline": folder.lifeline,
        "started": folder.started,
        "environment": folder.environment,
        "workspace": workspace,
        "screen": folder.screen,
        "exit_status": folder.exit_status,
        "signalled": folder.signalled,
        "wake_up": wake_up.path(),
    }
    quoted = {name: shlex.quote(str(word)) for name, word in words.items()}
    code = {"capture": tmux.capture_own_pane(), "marking": lineage.marking(slug)}
    script = _WRAPPER.format(agent=shlex.join(argv), **code, **quoted)
    files.write_script(folder.wrapper, script)
    files.write_script(folder.environment, exports(environment))
    try:
        shell = ["/bin/sh", "-c", _CLEAN_START, str(folder.wrapper)]
        tmux.new_session(names.session_name(slug), shell, cwd=workspace)
    except tmux.TmuxError:
        # An agent that ends at once can take its session away before the options are set.
        if not folder.has_started(run_id):
            folder.environment.unlink()
            raise


def exports(variables: dict[str, str]) -> str:
    return "".join(
        f"export {name}={shlex.quote(value)}\n"
        for name, value in variables.items()
        if name.isidentifier() and name.isascii()
    )
