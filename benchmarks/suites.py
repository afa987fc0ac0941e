"""One suite for crewspec, prysk and bats: each test writes a file, runs `cat` and checks twice."""

from pathlib import Path

PER_FILE = 30
SCENARIO = """
  Scenario: Note {n}
    Given a file "note.txt" with "hello {n}\\n"
    When I run "cat note.txt"
    Then the output contains "hello {n}"
    And the output does not contain "goodbye"
"""
# prysk gives a folder to each file, and so a test that is to have its own is a file.
PRYSK = """\
  $ echo 'hello {n}' > note.txt
  $ cat note.txt
  hello {n}
"""
BATS = """
@test "Note {n}" {{
  cd "$BATS_TEST_TMPDIR"
  echo 'hello {n}' > note.txt
  run cat note.txt
  [[ $output == *"hello {n}"* ]]
  [[ $output != *goodbye* ]]
}}
"""


def write(folder: Path, count: int) -> None:
    """In `features/`, `prysk/` and `bats/`."""
    files = {"crewspec.yaml": "packs: [cli]\n"}
    for first in range(0, count, PER_FILE):
        numbers = range(first, min(first + PER_FILE, count))
        scenarios = "".join(SCENARIO.format(n=n) for n in numbers)
        files[f"features/{first}.feature"] = f"Feature: Notes from {first}\n{scenarios}"
        files[f"bats/{first}.bats"] = "".join(BATS.format(n=n) for n in numbers)
        files |= {f"prysk/{n}.t": PRYSK.format(n=n) for n in numbers}
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
