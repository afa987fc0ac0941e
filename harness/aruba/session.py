"""All that aruba keeps during one scenario. Steps get it as the `aruba` fixture."""

import os
from pathlib import Path

import msgspec

from ..settings import ArubaOptions
from ..world.world import World
from .commands import Commands
from .folder import Folder
from .text import chomped, undecorated, unescaped

# The first is pytest's own. Without the others, programs keep their files under the new HOME.
NOT_INHERITED = (
    "PYTEST_CURRENT_TEST",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
)


class Aruba:
    def __init__(self, world: World, project: Path, options: ArubaOptions) -> None:
        self.world = world
        #: This scenario's own, which its steps and tags may change.
        self.options = msgspec.structs.replace(options)
        self.folder = Folder(world, project, self.options)
        self.commands = Commands(world, self.options)
        folders = map(Path, world.env["PATH"].split(os.pathsep))
        first = [folder for folder in folders if folder.is_relative_to(world.root)]
        first += [project / folder for folder in options.command_search_paths]
        # A suite's programs are found, and find their libraries, as they do in the user's shell.
        world.env = {name: text for name, text in os.environ.items() if name not in NOT_INHERITED}
        world.env |= options.command_runtime_environment
        world.env["PATH"] = os.pathsep.join([*map(str, first), world.env.get("PATH", os.defpath)])
        world.env["HOME"] = str(self.folder.top)

    def tidy(self, text: str) -> str:
        """What is done to a command line, to output and to the text that is expected in it."""
        text = unescaped(text)
        return chomped(undecorated(text) if self.options.remove_ansi_escape_sequences else text)

    def leave_bundler(self) -> None:
        """Undo `bundle exec`, which keeps each value that it changes under another name."""
        env = self.world.env
        for name in [name for name in env if name.startswith("BUNDLER_ORIG_")]:
            original, value = name.removeprefix("BUNDLER_ORIG_"), env.pop(name)
            if value == "BUNDLER_ENVIRONMENT_PRESERVER_INTENTIONALLY_NIL":
                env.pop(original, None)
            elif original != "PATH":  # it has the project's folders in it by now
                env[original] = value
        for name in [name for name in env if name.startswith("BUNDLE_")]:
            del env[name]
        if "RUBYOPT" in env:
            kept = [word for word in env["RUBYOPT"].split() if not word.endswith("bundler/setup")]
            env["RUBYOPT"] = " ".join(kept)
