import re
import shlex

import pytest

from groundcrew.cli import parser

SECOND_WORDS = ["repo add", "artifact add", "source list", "source doctor", "source new"]


@pytest.mark.parametrize("command", [*parser.COMMANDS, *SECOND_WORDS])
def test_every_help_has_an_example_that_parses(command, capsys):
    with pytest.raises(SystemExit):
        parser.parse([*command.split(), "--help"])
    [example] = re.findall(r"example:\n  crew (.+)", capsys.readouterr().out)
    assert example.startswith(command)
    assert parser.parse(shlex.split(example)).command == command.split()[0]
