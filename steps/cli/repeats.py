"""Running a command again"""

from .. import then
from . import World


@then(
    'more lines of the output mention "{phrase}" than last time',
    example='more lines of the output mention "read-only" than last time',
)
def more_lines(world: World, phrase: str) -> None:
    """Last time is the run before this one of the same command line. It is for a word that the
    output may already have, for another reason."""
    runs = [each for each in world.commands.history if each.argv == world.commands.last.argv]
    world.expect.now("the command to have run twice", str(world.commands.last), len(runs) > 1)
    phrase = world.expand(phrase)
    before, now = (world.output.lines_mentioning(run.output, phrase) for run in runs[-2:])
    expected = f"more than {before} lines that mention {phrase!r}"
    world.expect.now(expected, world.output.text(), now > before)
