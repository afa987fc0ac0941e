"""The line by which an agent's comment is known, since GitHub shows it as its user's."""

MARK = "<!-- groundcrew:agent -->"


def is_marked(body: str) -> bool:
    """Only at the end, so that a person's reply may quote it."""
    return body.rstrip().rpartition("\n")[2] == MARK


def marked(body: str) -> str:
    return body if is_marked(body) else f"{body}\n\n{MARK}".lstrip("\n")
