"""The closing messages are laid out as claude 2.1 and codex 0.177 draw them."""
# ruff: noqa: RUF001 - these are the signs that they print

import pytest

from groundcrew.foundation import excerpts

RULE = "─" * 60
EARLIER = "".join(f"  line {n} of the prompt\n" for n in range(30))
CLAUDE = f"""{EARLIER}
● I could not finish.

  Shall I drop the column?

✻ Baked for 3s · done 4:34 PM
{" " * 100}◐ medium · /effort
{RULE}
❯\N{NO-BREAK SPACE}
{RULE}
  ⏵⏵ bypass permissions on (shift+tab to cycle)
"""
CODEX = f"""{EARLIER}
• I could not finish.

  Shall I drop the column?

{RULE}
› Ask Codex to do anything
{RULE}
  some-model default · ~/dev
  ← for agents · ? for shortcuts
"""


@pytest.mark.parametrize("screen", [CLAUDE, CODEX], ids=["claude", "codex"])
def test_a_closing_message_is_shown_without_the_frame_around_it(screen):
    message, question = excerpts.of_screen(screen, 8)
    assert (message[2:], question.strip()) == ("I could not finish.", "Shall I drop the column?")


def test_a_crash_below_the_frame_goes_before_the_message():
    assert "TypeError: no such thing" in excerpts.of_screen(f"{CLAUDE}TypeError: no such thing", 8)


def test_a_question_is_shown_however_many_options_it_has():
    options = "".join(f"  {n}. Option {n}\n     About option {n}\n" for n in range(2, 7))
    screen = f"{EARLIER}● Let me ask.\n{RULE}\nWhich database?\n❯ 1. Postgres\n{options}Esc cancels"
    shown = excerpts.of_screen(screen, 8)
    assert len(shown) == 8
    assert {"Which database?", "❯ 1. Postgres"} <= set(shown)


@pytest.mark.parametrize(
    "error",
    [
        "npm error code EUSAGE",
        "\x1b[31m ERR_PNPM_FETCH_404 \x1b[0m Not Found",
        "ERROR: No matching distribution found for six==99",
        "  × No solution found when resolving dependencies:",
        "error[E0432]: unresolved import",
        "sh: 1: husky: not found",
        "ModuleNotFoundError: No module named 'gone'",
    ],
)
def test_an_error_is_shown_with_the_ending_and_no_notices(error):
    noise = "npm warn deprecated error-ex@1.0.0\nDownloading es-errors\n10%\r100%\n" * 20
    output = noise + error + "\nadvice" * 30 + "\nlast words" + "\nnpm notice a new version" * 5
    shown = excerpts.of_output(output, 6)
    assert shown[0] == error.replace("\x1b[31m", "").replace("\x1b[0m", "")
    assert shown[1:] == ["advice", "advice", "…", "advice", "last words"]


def test_output_with_no_error_gives_its_ending():
    assert excerpts.of_output("\n".join(map(str, range(100))), 3) == ["97", "98", "99"]
