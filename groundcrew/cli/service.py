"""`crew service`"""

import argparse
import sys

from groundcrew.cli import console
from groundcrew.config.model import Config
from groundcrew.dispatch.plan import Request
from groundcrew.dispatch.tick import open_backlog
from groundcrew.foundation import files, places, process
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.text import abbreviated
from groundcrew.sandbox.runners import runner
from groundcrew.setup.service import environment, launchd, systemd
from groundcrew.setup.service.manager import Manager

MANAGER: Manager = launchd if sys.platform == "darwin" else systemd


def run(args: argparse.Namespace) -> int:
    if args.action == "install":
        _install(console.load_config(logged=not args.dry_run), dry_run=args.dry_run)
    elif MANAGER.file().exists():
        MANAGER.require()
        MANAGER.remove()
        console.say("Removed the service. Agents keep running; see `crew status`.")
    else:
        console.say(f"There is no service to remove at {abbreviated(MANAGER.file())}.")
    return 0


def _install(config: Config, *, dry_run: bool) -> None:
    watcher = process.own_python("-m", "groundcrew", "start", "--watch")
    content = MANAGER.render(watcher, environment.carried(config))
    if dry_run:
        sys.stdout.buffer.write(content)
    else:
        open_backlog(config, Request())  # or the service would fail again and again, unseen
        MANAGER.require()
        is_watched_by_hand = Lock("watch").is_held() and not MANAGER.file().exists()
        files.write_atomically(MANAGER.file(), content, mode=0o644)
        MANAGER.start()
        console.say(f"Installed {abbreviated(MANAGER.file())}, for {abbreviated(config.file)}.")
        for line in MANAGER.advice():
            console.say(line)
        if is_watched_by_hand:
            console.say("A `crew start --watch` is running. Stop it, and the service takes over.")
    for warning in _warnings(config):
        console.complain(f"warning: {warning}")


def _warnings(config: Config) -> list[str]:
    found = []
    if names := environment.missed_by_bundles(config):
        file = abbreviated(places.secrets_file())
        found.append(
            f"the service gets no secret from this shell. Put {', '.join(names)} in {file}."
        )
    if names := environment.missed_by_agents(config):
        found.append(
            f"the service's agents will not get {', '.join(names)} from this shell. If they need "
            'that, see "As a service" in docs/service.md.'
        )
    if not runner.is_on():
        found.append("GROUNDCREW_SANDBOX is off here, so the service's agents have no sandbox.")
    return found
