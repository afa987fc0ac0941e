"""The host-side process beside each confined agent.

It starts the sandbox on its own terminal, is its proxy, carries out its requests, and ends with
the agent's exit status.
"""

import os
import signal
import socket
import subprocess
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from groundcrew.foundation import log, untrusted
from groundcrew.sandbox.folder import SandboxFolder, load
from groundcrew.sandbox.network import listening
from groundcrew.sandbox.network.allowed import AgentNetwork
from groundcrew.sandbox.network.denials import Denials
from groundcrew.sandbox.network.gateway import Gateway
from groundcrew.sandbox.refusals import Refusals
from groundcrew.sandbox.supervisor import mounts, token_desk
from groundcrew.sandbox.supervisor.logins import Lender
from groundcrew.sandbox.supervisor.settings import SupervisorSettings

if TYPE_CHECKING:
    from groundcrew.sandbox.git.keeper import Keeper
    from groundcrew.sandbox.supervisor.remote_desk import RemoteDesk

MAX_REQUESTS_AT_ONCE = 32
_HANG_UP_SECONDS = 3


def supervise(slug: str) -> int:
    folder = SandboxFolder(slug)
    ours = os.open(folder.path, os.O_RDONLY)
    given = load(folder.settings, SupervisorSettings)
    folder.settings.write_bytes(b"")  # it holds the agent's secrets
    log.write_to(Path(given.log_file))
    network = AgentNetwork(given.network)
    task_log = log.Log("sandbox", taskId=given.task_id, runId=given.run_id)
    denials = Denials(task_log, slug, given.side_hosts)
    refusals = Refusals(task_log, slug)
    listener = _listen(folder.socket)
    gh_listener = _listen(folder.gh_socket)
    lender = _lend_login(given, folder, network)

    # They reach the whole process group. If bubblewrap heeded them, Ctrl-C would end the session.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    terminal = os.ttyname(0) if os.isatty(0) else None
    environment = {"TERM": os.environ.get("TERM", "dumb")} | given.environment
    with Gateway(network, denials.note, partial(mounts.publish, folder)) as gateway:
        agent = subprocess.Popen(
            [*gateway.command(given.policy, terminal), *given.argv],
            cwd=given.policy.cwd,
            env=gateway.environment(environment),
            pass_fds=gateway.pass_fds,
        )
        # With its terminal gone, nobody could see or stop an agent that stayed.
        signal.signal(signal.SIGALRM, lambda *_: agent.kill())
        signal.signal(signal.SIGHUP, lambda *_: signal.alarm(_HANG_UP_SECONDS))
        keeper = _attend(folder, given, network, listener, denials, refusals)
        if given.gh:
            from groundcrew.sandbox.supervisor.gh_desk import GhDesk

            GhDesk(given.gh, keeper, network, denials, refusals).open_at(gh_listener)
        status = agent.wait()
    keeper.finish(is_beside=given.is_beside)
    if lender:
        lender.finish()
    if os.fstat(ours).st_nlink:  # else a later launch has made the folder anew
        untrusted.delete(folder.path)
    return status if status >= 0 else 128 - status


def _lend_login(
    given: SupervisorSettings, folder: SandboxFolder, network: AgentNetwork
) -> Lender | None:
    if given.login is None:
        return None
    lender = Lender(given.login, folder.agent_home, given.login_copy)
    lender.start()
    if given.login.url_variable:
        desk = token_desk.open_for(lender)
        network.own.append(desk)
        given.environment[given.login.url_variable] = f"http://{desk}/"
    return lender


def _listen(path: Path) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    os.chdir(path.parent)  # the whole path may be too long for a socket
    listener.bind(path.name)
    os.chdir("/")
    listener.listen(128)
    return listener


def _attend(
    folder: SandboxFolder,
    given: SupervisorSettings,
    network: AgentNetwork,
    listener: socket.socket,
    denials: Denials,
    refusals: Refusals,
) -> "Keeper":
    """An agent needs none of this to start, so it is loaded while the agent does."""
    from groundcrew.sandbox.git.keeper import Keeper
    from groundcrew.sandbox.supervisor.requests import Requests

    keeper = Keeper(folder.worktrees)
    keeper.start()

    def remotes() -> "RemoteDesk":
        """Many agents never fetch or push."""
        from groundcrew.sandbox.supervisor.remote_desk import RemoteDesk

        return RemoteDesk(folder, keeper, network, denials, refusals, given.passed_logins)

    handlers: dict[socket.socket, listening.Handler] = {
        listener: Requests(given.task_id, keeper, remotes).serve
    }
    serve = partial(listening.serve, handlers, limit=MAX_REQUESTS_AT_ONCE)
    threading.Thread(target=serve, daemon=True).start()
    return keeper
