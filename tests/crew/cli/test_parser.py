import re
import shlex

import pytest

from groundcrew.cli import arguments, parser
from groundcrew.foundation.errors import CrewError

SECOND_WORDS = ["repo add", "artifact add", "source list", "source doctor", "source new"]


@pytest.mark.parametrize("command", [*arguments.COMMANDS, *SECOND_WORDS])
def test_every_help_has_an_example_that_parses(command, capsys):
    with pytest.raises(SystemExit):
        parser.parse([*command.split(), "--help"])
    [example] = re.findall(r"example:\n  crew (.+)", capsys.readouterr().out)
    assert example.startswith(command)
    assert parser.parse(shlex.split(example)).command == command.split()[0]


def test_a_misspelt_flag_gets_the_near_one_and_its_own_commands_usage():
    with pytest.raises(CrewError, match=r"(?s)Did you mean --watch\?.*crew status --help"):
        parser.parse(["status", "--wach"])
    with pytest.raises(CrewError, match=r"(?s)Did you mean --kind\?.*crew artifact add --help"):
        parser.parse(["artifact", "add", "x", "--knid=pr"])


@pytest.mark.parametrize("words", [[], ["status"], ["source", "list"]])
def test_help_works_as_a_command(words, capsys):
    with pytest.raises(SystemExit):
        parser.parse(["help", *words])
    assert capsys.readouterr().out.startswith(" ".join(["usage: crew", *words, "[-h]"]))
