"""The very bytes that reach an agent, through a real tmux."""

import pytest

from groundcrew.session.keyboard import Keyboard

# It asks for pastes to be marked, as the agent CLIs do.
LISTENER = r"stty raw -echo; printf '\033[?2004hup>'; cat > ~/heard"


@pytest.fixture
def heard(world, monkeypatch):
    world.config.set("agents.profiles.scripted.command", LISTENER)
    world.source().add([{"id": "T", "title": "Work"}])
    world.crew.run(["start"])
    world.expect.eventually("its prompt", lambda: world.tmux.screen_of("T"), bool)
    for name, value in world.env.items():
        monkeypatch.setenv(name, value)
    return world.home / "heard"


def test_no_text_ends_the_paste_or_presses_a_key_even_in_copy_mode(world, heard):
    world.tmux.run("copy-mode")
    Keyboard("fixture-t", "", lambda _: False).send(["a\x1b[201~\r\x03\x9b\tb\r\né"])
    pasted = "\x1b[200~a\\x1b[201~\\r\\x03\\x9b\tb\né\x1b[201~\r".encode()
    world.expect.equal("what it heard", heard.read_bytes, pasted)
    assert world.tmux.run("list-buffers") == ""


def test_text_that_a_crash_left_at_the_prompt_only_gets_its_enter(world, heard):
    Keyboard("fixture-t", "other", lambda _: False).send(["up>"], may_be_typed=True)
    world.expect.equal("what it heard", heard.read_bytes, b"\r")
