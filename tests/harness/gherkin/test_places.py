"""`crewspec run FILE:LINE`"""

import re

import pytest

FEATURE = """
    Feature: F
      @a
      Scenario: first
        Then "~/dev" exists

      # about the next
      Scenario Outline: rows
        Then "~/<name>" exists
        Examples:
          | name |
          | dev  |
          # between
          | dev  |
        Examples:
          | name |
          | x    |
          | y    |

      Rule: R
        Background:
          Given a file "~/a" with "b"
        Scenario: ruled
          Then "~/a" exists
        Scenario: last
          Then "~/a" exists
    """
ROWS = ["rows[dev0]", "rows[dev1]", "rows[x]", "rows[y]"]
EVERYTHING = ["first", *ROWS, "ruled", "last"]
CHOSEN = {
    1: EVERYTHING,
    2: ["first"],
    4: ["first"],
    6: ROWS,
    13: ["rows[dev1]"],
    14: ["rows[x]", "rows[y]"],
    17: ["rows[y]"],
    19: ["ruled", "last"],
    21: ["ruled", "last"],
    25: ["last"],
}


def test_a_line_selects_what_is_there(author):
    for name in [*CHOSEN, "two", "whole"]:
        path = author.write(f"{name}.feature", FEATURE)
        path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    places = [f"{line}.feature:{line}" for line in CHOSEN]
    places += ["two.feature:3", "two.feature:11", "whole.feature:3", "whole.feature"]
    found = {}
    output = author.crewspec("run", *places, "--co", "-q").stdout
    for file, name in re.findall(r"^(\w+)\.feature::(.*)", output, re.MULTILINE):
        found.setdefault(int(file) if file.isdigit() else file, []).append(name)
    assert found == {**CHOSEN, "two": ["first", "rows[dev0]"], "whole": EVERYTHING}


def test_a_line_past_the_end_of_a_packaged_feature_is_refused(author):
    done = author.crewspec("run", "catalog/dispatch.feature:9999")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "ERROR: catalog/dispatch.feature has no line 9999" in done.stdout
