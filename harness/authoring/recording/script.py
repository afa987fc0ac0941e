"""The steps for some commands, with checks that hold for every take of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...quoting import escape
from ...world.output import STREAMS, Stream
from .patterns import MOST_LINES, as_text, pattern_for
from .takes import Command, Take

FENCE, HIDDEN_FENCE = '"""', r"\"\"\""
#: A keyword, a sentence, and the lines of a doc string if it has one.
Step = tuple[str, str, Sequence[str]]


@dataclass
class Recording:
    """What becomes one scenario."""

    name: str
    commands: list[Command] = field(default_factory=list)
    #: For each time that they were run, a take of each command that could be taken.
    runs: list[list[Take | None]] = field(default_factory=list)
    most_lines: int = MOST_LINES

    def gherkin(self) -> str:
        lines, before = [f"  Scenario: {self.name}"], ""
        for keyword, sentence, below in self._steps():
            lines.append(f"    {'And' if keyword == before else keyword} {sentence}")
            lines += [f"      {line}" if line else "" for line in below and [FENCE, *below, FENCE]]
            before = keyword
        return "\n".join(lines) + "\n"

    def _steps(self) -> list[Step]:
        last = max(at for at, command in enumerate(self.commands) if command.is_run)
        steps: list[Step] = []
        for at, command in enumerate(self.commands[: last + 1]):
            takes = [take for run in self.runs if (take := run[at])]
            if command.is_run:
                steps += self._run_and_checks(command, takes, must_check=at == last)
            if at < last:
                keyword = "When" if any(step[0] != "Given" for step in steps) else "Given"
                steps += [(keyword, sentence, ()) for sentence in _changes(command)]
        return steps

    def _run_and_checks(self, command: Command, takes: list[Take], must_check: bool) -> list[Step]:
        codes = {take.exit_code for take in takes}
        checks = list(self._output_checks(takes, must_check))
        if len(codes) == 1 and codes != {0}:
            checks.insert(0, ("Then", f"it fails with exit code {min(filter(None, codes))}", ()))
        trying = codes != {0}
        if must_check and not checks and codes == {0}:
            trying, checks = True, [("Then", "it succeeds", ())]
        verb, lines = "I try to run" if trying else "I run", command.line.split("\n")
        if len(lines) > 1 and _fits_a_doc_string(lines):
            return [("When", f"{verb} the script:", lines), *checks]
        return [("When", f'{verb} "{escape(command.line)}"', ()), *checks]

    def _output_checks(self, takes: list[Take], must_check: bool) -> Iterator[Step]:
        streams: list[Stream] = ["stdout", "stderr"]
        used = [each for each in streams if any(take.texts[each] != "" for take in takes)]
        if not used and must_check:
            yield "Then", "the output is empty", ()
        typed = "\n".join(command.line for command in self.commands)
        for stream in used:
            samples = [(text, take.fill) for take in takes if (text := take.texts[stream])]
            if len(samples) < len(takes):  # too long to keep, or not always there
                continue
            subject = STREAMS["output" if used == ["stdout"] else stream]
            lines = pattern_for(samples, typed, self.most_lines, takes[0].paths)
            if lines is None:
                yield "Then", f"{subject} is not empty", ()
            elif len(lines) > 1 and _fits_a_doc_string(lines):
                yield "Then", f"{subject} is:", lines
            else:
                yield "Then", f'{subject} is "{escape(as_text(lines))}"', ()


def _changes(command: Command) -> Iterator[str]:
    if command.folder is not None:
        yield f'I am in the folder "{escape(command.folder)}"'
    for name, value in command.variables.items():
        yield f'the variable "{name}" is ' + ("unset" if value is None else f'"{escape(value)}"')


def _fits_a_doc_string(lines: Sequence[str]) -> bool:
    return not any(FENCE in line or HIDDEN_FENCE in line for line in lines)
