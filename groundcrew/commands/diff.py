"""`crew diff`: what a task has changed, committed or not."""

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch.workspaces import existing_workspace
from groundcrew.foundation.parallel import map_parallel
from groundcrew.run.record import Record
from groundcrew.workspace import observe


def diff(config: Config, record: Record) -> str:
    """A patch for each repo, under its name. It is the agent's text, and not yet safe to print."""
    # A filter of the user's may be a script that the agent has edited.
    workspace = msgspec.structs.replace(existing_workspace(config, record), filter_sandbox=None)
    settings, repos = config.settings.git, record.repos
    patches = map_parallel(lambda repo: observe.diff(workspace, repo, settings), repos)
    return "".join(f"# {r}\n{patch}" for r, patch in zip(repos, patches, strict=True) if patch)
