"""The files in the state folder that crew cannot read, and what each of them costs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from groundcrew.foundation import files, misfits, places
from groundcrew.run import ledger, store
from groundcrew.session.folder import SessionFolder
from groundcrew.workspace import attic

ATTIC_ENTRY = (
    "is missing or damaged, so crew cannot restore that entry. Its files are beside it, and its "
    f"commits under {attic.REFS} in the clone."
)


def at_a_glance(unrecognized: Iterable[str], ledgers: ledger.Ledgers) -> dict[Path, str]:
    """Those that a snapshot has met, and those that are in every task's way."""
    held = "is damaged, and holds its task back. Check and delete it."
    in_the_way = f"is of the wrong type. The next tick moves it to {misfits.ASIDE}/."
    return {
        **{store.folder() / n: "is an unrecognized state file, left alone." for n in unrecognized},
        **{ledger.folder() / name: held for name in sorted(ledgers.unreadable)},
        **dict.fromkeys(misfits.find(), in_the_way),
    }


def on_a_closer_look() -> dict[Path, str]:
    tables = (file for file in places.state_home().glob("*.json") if file.is_file())
    torn = [file for file in tables if files.read_json(file, dict) is None]
    sessions = map(SessionFolder, files.names_in(places.sessions_home()))
    odd = [file for session in sessions for file in session.misfits()]
    return {
        **dict.fromkeys(torn, "is damaged, and is taken for empty until it is next written."),
        **dict.fromkeys(odd, "is of the wrong type. Its task's next launch replaces it."),
        **dict.fromkeys(in_attic(), ATTIC_ENTRY),
    }


def in_attic() -> Iterator[Path]:
    for slug in files.names_in(attic.home()):
        for stamp in files.names_in(attic.home() / slug):
            file = attic.home() / slug / stamp / attic.ENTRY_FILE
            if not stamp.startswith(".") and files.read_json(file, attic.Entry) is None:
                yield file
