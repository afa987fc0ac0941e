"""The bytes that an xterm sends for a key, which is named as tmux names it."""

import re

NAME = re.compile(r"(?P<held>(?:[CMS]-|\^)*)(?P<key>.+)", re.IGNORECASE | re.DOTALL)
ESCAPE = "\x1b"
# A prompt that reads raw keys does not take a line feed for it.
ENTER = "\r"
CHARACTERS = {
    **dict.fromkeys(("enter", "kpenter"), ENTER),
    **dict.fromkeys(("bspace", "backspace"), "\x7f"),
    "escape": ESCAPE,
    "space": " ",
    "tab": "\t",
    "btab": "\x1b[Z",
}
LETTERED = {"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"}
FIRST_FUNCTIONS = {"f1": "P", "f2": "Q", "f3": "R", "f4": "S"}
NUMBERED = {
    **dict.fromkeys(("ic", "insert"), 2),
    **dict.fromkeys(("dc", "delete"), 3),
    **dict.fromkeys(("ppage", "pageup", "pgup"), 5),
    **dict.fromkeys(("npage", "pagedown", "pgdn"), 6),
    **{f"f{n}": code for n, code in enumerate((15, 17, 18, 19, 20, 21, 23, 24), start=5)},
}
WEIGHTS = {"S": 1, "M": 2, "C": 4}


def sent_by(name: str, application_keys: bool = False) -> str | None:
    """None if there is no such key. A full-screen program may ask for `application_keys`."""
    if not (parts := NAME.fullmatch(name)):
        return None
    held = set(parts["held"].upper().replace("^", "C")) - {"-"}
    key, word = parts["key"], parts["key"].lower()
    modifier = f";{1 + sum(WEIGHTS[each] for each in held)}" if held else ""
    if word in NUMBERED:
        return f"\x1b[{NUMBERED[word]}{modifier}~"
    if letter := LETTERED.get(word) or FIRST_FUNCTIONS.get(word):
        if held:
            return f"\x1b[1{modifier}{letter}"
        return ("\x1bO" if application_keys or word in FIRST_FUNCTIONS else "\x1b[") + letter
    if word in CHARACTERS:
        return _while_holding(held, CHARACTERS[word])
    character = key[2:] if word.startswith("kp") else key
    return _while_holding(held, character) if len(character) == 1 else None


def _while_holding(held: set[str], sent: str) -> str:
    if "S" in held:
        sent = CHARACTERS["btab"] if sent == "\t" else sent.upper()
    if "C" in held and re.fullmatch(r"[ @-_a-z]", sent):
        sent = chr(ord(sent) & 0x1F)
    return ESCAPE + sent if "M" in held else sent
