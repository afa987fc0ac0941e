"""The world's own tmux server."""

from contextlib import suppress

import psutil

from ...world.host import Host
from ..contract import session_name


class Tmux:
    def __init__(self, host: Host) -> None:
        self._host = host

    def run(self, *args: str, check: bool = True) -> str:
        return self._host.run("tmux", *self._server(), *args, check=check).stdout

    def _server(self) -> list[str]:
        """Its folder is named for the user that started it, who need not be this one."""
        name = self._host.env["GROUNDCREW_TMUX_SOCKET"]
        started = next((self._host.root / "tmp").glob(f"tmux-*/{name}"), None)
        return [*(["-S", str(started)] if started else ["-L", name]), "-f", "/dev/null"]

    def idle_session(self, name: str) -> list[str]:
        """The command that starts one."""
        start = ["new-session", "-d", "-s", name, "exec sleep 3600"]
        return [self._host.real("tmux"), *self._server(), *start]

    def sessions(self) -> dict[str, bool]:
        """Each session's name, and whether anything in it is alive."""
        panes = self.run("list-panes", "-a", "-F", "#{pane_dead} #{session_name}", check=False)
        found: dict[str, bool] = {}
        for line in panes.splitlines():
            dead, _, name = line.partition(" ")
            found[name] = found.get(name, False) or dead == "0"
        return found

    def attached(self) -> list[str]:
        """The sessions that some terminal is attached to."""
        return self.run("list-clients", "-F", "#{client_session}", check=False).splitlines()

    def supervisor_of(self, task: str) -> psutil.Process:
        """The one child of the script that a confined session runs."""
        script = self.run("list-panes", "-t", f"={session_name(task)}:", "-F", "#{pane_pid}")
        (supervisor,) = psutil.Process(int(script)).children()
        return supervisor

    def processes(self) -> list[psutil.Process]:
        """Everything that runs in a pane, parents first."""
        pids = self.run("list-panes", "-a", "-F", "#{pane_pid}", check=False).split()
        found = []
        for pid in pids:
            with suppress(psutil.NoSuchProcess):
                leader = psutil.Process(int(pid))
                found += [leader, *leader.children(recursive=True)]
        return found

    def state_of(self, task: str) -> str:
        """`alive`, `exited` (still there, with dead panes) or `absent`."""
        alive = self.sessions().get(session_name(task))
        if alive is None:
            return "absent"
        return "alive" if alive else "exited"

    def screen(self, session: str) -> str:
        return self.run("capture-pane", "-p", "-J", "-t", f"={session}:", check=False).rstrip()

    def screen_of(self, task: str) -> str:
        return self.screen(session_name(task))

    def start_for(self, task: str) -> None:
        self._host.run(*self.idle_session(session_name(task)))

    def kill_for(self, task: str) -> None:
        self.run("kill-session", "-t", f"={session_name(task)}")
