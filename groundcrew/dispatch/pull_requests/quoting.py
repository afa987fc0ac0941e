"""Other people's text, set apart in a prompt so that none of it can pass for crew's own words."""

from groundcrew.foundation.text import one_line, printable

MARGIN = "> "

_MOST_CHARACTERS = 6000
_LONGEST_LABEL = 300


def quoted(text: str) -> str:
    """There is no closing mark to forge: every line has the margin, whatever breaks it."""
    lines = printable(text[:_MOST_CHARACTERS]).strip("\n").splitlines() or [""]
    block = "\n".join(f"{MARGIN}{line}".rstrip() for line in lines)
    if len(block) > _MOST_CHARACTERS or len(text) > _MOST_CHARACTERS:
        return f"{block[:_MOST_CHARACTERS].rstrip()}\n(It goes on, but is cut here.)"
    return block


def label(text: str) -> str:
    """For a name, a path or a link, which a stranger may have chosen."""
    return one_line(text[:_LONGEST_LABEL])
