"""From signs to an activity. Each look reads them anew, so no process has to keep it current."""

import time

from groundcrew.foundation import files
from groundcrew.run.activity import MAX_DETAIL_CHARACTERS, Activity
from groundcrew.run.signs import said
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session, sessions
from groundcrew.session.signs import Signs, Whereabouts

_CLOCK_SLACK_SECONDS = 60


def activity_of(slug: str, session: Session | None = None) -> Activity | None:
    """Of the run's latest launch, which the caller knows to be alive. None if it gave no sign.

    A caller that has its `session` saves a call of tmux.
    """
    folder = SessionFolder(slug)
    signs = Signs(folder)
    if signs.launched_at > time.time() + _CLOCK_SLACK_SECONDS:  # as when it has yet to start
        return None
    where = files.read_json(folder.whereabouts, Whereabouts)
    try:
        of_cli = _from_cli(signs, where, slug, session) if where else None
    except (OSError, ValueError, OverflowError):  # one agent's files must not stop every command
        of_cli = None
    found = _merged(said.read(signs), of_cli)
    if found is None or not 0 <= found.since <= time.time() + _CLOCK_SLACK_SECONDS:
        return None
    found.detail = found.detail and found.detail[:MAX_DETAIL_CHARACTERS]
    return found


def _from_cli(
    signs: Signs, where: Whereabouts, slug: str, session: Session | None
) -> Activity | None:
    match where.cli:
        case "claude":
            from groundcrew.run.signs import claude

            return claude.read(signs, where)
        case "codex":
            from groundcrew.run.signs import codex

            session = session or sessions().get(slug)
            pane = session.agent_pane if session else None
            return codex.read(signs, where, pane.title if pane else "")


def _merged(own_word: Activity | None, of_cli: Activity | None) -> Activity | None:
    """A CLI knows best, but a model that said it asks, and then ended its turn, does ask."""
    if of_cli is None:
        return own_word
    asked_at = own_word.since if own_word and own_word.kind == "asking" else 0
    if own_word and of_cli.kind == "turn-ended" and asked_at > (of_cli.prompted_at or of_cli.since):
        of_cli.kind, of_cli.detail = "asking", own_word.detail
    return of_cli
