"""What the words and the tool calls of any CLI's model ask of a person."""

import re

import msgspec

from groundcrew.run.activity import MAX_DETAIL_CHARACTERS, Activity

# Ways to answer that are listed below a question, and what may close its sentence.
_CHOICE = re.compile(r"\s*([-*•]|\w[.)])\s")
_QUESTION_END = re.compile(r"[?\uff1f\u061f][*_`\"')\s]*$")


class Question(msgspec.Struct):
    question: str


class ToolInput(msgspec.Struct):
    questions: list[Question] = []
    command: str | None = None
    cmd: str | None = None
    file_path: str | None = None
    url: str | None = None

    def as_question(self, tool: str) -> str:
        if self.questions:
            return "\n".join(it.question for it in self.questions)
        subject = self.command or self.cmd or self.file_path or self.url
        return f"Allow {tool}: {subject}" if subject else f"Allow {tool}?"


def end_of_turn(since: float, last_words: str | None) -> Activity:
    """It asks if its last sentence is a question, or its last before a list of choices."""
    words = (last_words or "").strip()[-MAX_DETAIL_CHARACTERS:]
    lines = words.split("\n")
    for number in reversed(range(len(lines))):
        if _QUESTION_END.search(lines[number]):
            return Activity(kind="asking", since=since, detail="\n".join(lines[number:]))
        if lines[number].strip() and not _CHOICE.match(lines[number]):
            break
    return Activity(kind="turn-ended", since=since, detail=words or None)
