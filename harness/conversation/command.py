"""`crewspec agent`: `crewspec run` on the packaged scenarios for a user's own agent."""

from importlib.resources import files

from .. import run

USAGE = """\
usage: crewspec agent [NAME] [--repeat N] [--jobs N] [pytest arguments]

See whether an agent of your crewspec.yaml, given crew's prompt, commits, records its artifact
and ends with a truthful `crew done`. It runs unconfined, with your HOME and your logins.

example: crewspec agent claude --repeat 5
"""


def main(argv: list[str]) -> int:
    if argv and not argv[0].startswith("-"):
        argv = [f"--agent={argv[0]}", *argv[1:]]
    # Not by way of `vocabulary`: pytest warns if pytest-bdd is imported before it starts.
    return run.main([str(files("crewspec.scenarios") / "agents"), *argv], USAGE)
