"""The few lines of a program's output, or of an agent's screen, that tell a person the most."""
# ruff: noqa: RUF001 - these are the signs that programs print

import re

GAP = "…"

_LONGEST_LINE = 400
_LINES_OF_ENDING = 2
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_ERROR = re.compile(
    r"^\W*(npm |yarn |\w+: )?(error|fatal|panic)\b|\bERR[_!]|^E: |^\s*[×✖] |\w(Error|Exception):"
    r"|: error\b|: (command )?not found$|^FAIL",
    re.IGNORECASE,
)
# What package managers say whether or not anything went wrong.
_CHATTER = re.compile(
    r"^\W*(npm )?(notice|warn|warning|deprecated|deprecation)\b|^npm (error|ERR!)\s*$"
    r"|A complete log of this run",
    re.IGNORECASE,
)

_FIRST_OPTION = re.compile(r"\W*1[.)] ")
_LINES_ABOVE_A_QUESTION = 2
# How the agents' CLIs begin a message, and the line that a person types on.
_MESSAGE = re.compile(r"[●⏺•✦] ")
_INPUT = re.compile(r"[│ ]{0,2}[❯›>](\s|$)(?!\s*\d+[.)] )")
_TIME_TAKEN = re.compile(r"[✻✢✳✶✽▸─] \w+ for [<\d]|\s{60}")
_LINES_BELOW_THE_INPUT = 6


def of_output(output: str, most: int) -> list[str]:
    """The first error with what follows it, and the ending; or else only the ending."""
    # A progress bar writes over itself.
    lines = (line.rstrip().rpartition("\r")[2] for line in _ESCAPE.sub("", output).split("\n"))
    said = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    if len(said) > most:
        said = [line for line in said if not _CHATTER.search(line)] or said
    first = next((n for n, line in enumerate(said) if _ERROR.search(line)), len(said))
    if first >= len(said) - most:
        return said[-most:]
    return _shortened(said[first:], most, ending=_LINES_OF_ENDING)


def of_screen(screen: str, most: int) -> list[str]:
    """A question with its options, or the agent's last message, or else its last output."""
    lines = [
        line.rstrip()
        for line in screen.split("\n")
        if any(map(str.isalnum, line)) or _INPUT.match(line)
    ]
    message = _last(_MESSAGE, lines)
    typing = _last(_INPUT, lines[-_LINES_BELOW_THE_INPUT:])
    if message is not None and typing is not None:
        typing += max(len(lines) - _LINES_BELOW_THE_INPUT, 0)
        if message < typing and not any(map(_ERROR.search, lines[typing:])):
            said = [line for line in lines[message:typing] if not _TIME_TAKEN.match(line)]
            return _shortened(said, most, ending=most // 2)
    recent = lines[-3 * most :]
    above = recent[: _last(_FIRST_OPTION, recent) or 0]
    if questions := [n for n, line in enumerate(above) if "?" in line]:
        start = max(questions[-1] - _LINES_ABOVE_A_QUESTION, 0)
        return _shortened(recent[start:], most, ending=_LINES_OF_ENDING)
    return of_output("\n".join(recent), most)


def _last(pattern: re.Pattern[str], lines: list[str]) -> int | None:
    return max((n for n, line in enumerate(lines) if pattern.match(line)), default=None)


def _shortened(lines: list[str], most: int, *, ending: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[: most - ending - 1], GAP, *lines[-ending:]]
