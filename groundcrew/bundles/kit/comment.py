"""What crew posts on an issue. An agent's words stay text: no markup, images or mentions."""

import re
import textwrap
from hashlib import blake2s
from typing import Literal

import msgspec

from .messages import Artifact, Completion

MARK_START = "crew run "

# Jira takes 32,767 characters of JSON for a comment; the others take more.
_MESSAGE_LIMIT = 8_000
_ARTIFACTS_LIMIT = 6_000
_FIELD_LIMIT = 500
_ARTIFACT_OVERHEAD = 80
_URL = re.compile(r"https?://[^\s<>]+")

Span = tuple[Literal["text", "code", "link"], str]


class Comment(msgspec.Struct):
    headline: str
    message: str
    mark: str
    """Unique to the event and shown in the comment, so that a retry can see it was posted."""
    items: list[list[Span]] = []

    def markdown(self) -> str:
        blocks = [f"**{self.headline}**"]
        if self.message:
            fence = _backticks(self.message, at_least=3)
            blocks.append(f"{fence}text\n{_wrapped(self.message)}\n{fence}")
        if self.items:
            blocks.append("\n".join("- " + "".join(map(_markdown, item)) for item in self.items))
        return "\n\n".join([*blocks, f"`{self.mark}`"])


def mark_of(markdown: str) -> str:
    """Only the last line of a comment in crew's form, where nobody else's words can be."""
    last_line = markdown.rstrip().rpartition("\n")[2]
    found = markdown.startswith("**crew: ") and re.fullmatch("`(crew [^`]+)`", last_line)
    return found[1] if found else ""


def completion_mark(run_id: str) -> str:
    return f"{MARK_START}{run_id} ended"


def completion_comment(completion: Completion, run_id: str, problem: str) -> Comment:
    artifacts = completion.get("artifacts", [])
    items: list[list[Span]] = []
    room = _ARTIFACTS_LIMIT
    for artifact in artifacts:
        item = _artifact(artifact)
        room -= _ARTIFACT_OVERHEAD + sum(len(text) for _, text in item)
        if room < 0:
            items.append([("text", f"and {len(artifacts) - len(items)} more in crew status")])
            break
        items.append(item)
    if problem:
        items.append([("text", "Not moved: "), _code(problem)])
    message = _clipped(completion.get("message", "").strip(), _MESSAGE_LIMIT)
    return Comment(f"crew: {completion['outcome']}", message, completion_mark(run_id), items)


def progress_comment(note: str, run_id: str, artifacts: list[Artifact]) -> Comment:
    """With `artifacts`, the note only says the same in words."""
    digest = blake2s(note.encode(errors="replace"), digest_size=4).hexdigest()
    message = "" if artifacts else _clipped(note.strip(), _MESSAGE_LIMIT)
    items = [_artifact(artifact) for artifact in artifacts]
    return Comment("crew: progress", message, f"{MARK_START}{run_id} note {digest}", items)


def _artifact(artifact: Artifact) -> list[Span]:
    locator = artifact["locator"]
    is_link = len(locator) <= _FIELD_LIMIT and _URL.fullmatch(locator)
    spans = [_code(artifact["kind"]), ("text", " ")]
    spans.append(("link", locator) if is_link else _code(locator))
    if title := artifact.get("title"):
        spans += [("text", " "), _code(title)]
    if repo := artifact.get("repo"):
        spans += [("text", " in "), _code(repo)]
    return spans


def _code(text: str) -> Span:
    return "code", _clipped(" ".join(text.split()), _FIELD_LIMIT) or "?"


def _clipped(text: str, limit: int) -> str:
    text = text.encode(errors="replace").decode()  # a lone surrogate cannot be sent
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _markdown(span: Span) -> str:
    style, text = span
    if style == "code":
        ticks = _backticks(text, at_least=1)
        return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"
    return f"<{text}>" if style == "link" else text


def _backticks(text: str, at_least: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(at_least, longest + 1)


def _wrapped(text: str) -> str:
    """A code block does not wrap by itself."""
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.splitlines()))
