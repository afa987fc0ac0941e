"""`crewspec rescore`: `crewspec run` with saved transcripts in place of the agents."""

from .. import run

USAGE = """\
usage: crewspec rescore [PATH[:LINE] ...] [--from PLACE] [options of crewspec run]

Make the checks of these conversations, as they are now, over each one's latest saved transcript.
No agent, judge or command is started. A check that the transcript cannot settle never passes.

  --from PLACE   a transcript, or a folder with some in or below it (default: the report folder)

example: crewspec rescore support.feature
"""


def main(argv: list[str]) -> int:
    return run.main(["--rescore", *argv], USAGE)
