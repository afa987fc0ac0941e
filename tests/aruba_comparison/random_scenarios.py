"""Scenarios that nobody thought of: awkward texts, and commands in any order."""

import random

# As `say` prints a piece, and the ways in which a step might write it.
PIECES = {
    "a": ["a"],
    "é": ["é"],
    "~040": [" "],
    "~n": ["\\n"],
    "~r~n": ["\\n", ""],
    "~r": [""],
    "~t": ["\\t"],
    "~a": [""],
    "~033[1m": ["", "\\e[1m", "\\033[0;3m"],
    "~033[m": ["\\e[m", ""],
    "~134": ["\\"],
    "~134n": ["\\n", "n"],
    "~134~134": ["\\\\", "\\"],
    "[": ["["],
    "n": ["n"],
}
CHECKS = [
    "the output should contain:",
    "the stdout should contain exactly:",
    'the output from "{command}" should contain exactly:',
    "it should pass with exactly:",
    "it should pass with:",
    "the output should match:",
    'the file "f" should contain:',
    'the file "f" should contain exactly:',
]
COMMANDS = ["say a b 1", "say c '' 2", "say '' d", "true"]
STEPS = [
    "I run `{}`",
    "I run `{}` in background",
    "I run `{}` interactively",
    'I stop the command "{}"',
    "I stop the command started last",
    "the output should match /a|c|d/",
    "the stderr should not contain anything",
    'the file "f" should not exist',
    'the stdout from "{}" should not contain "z"',
]
ENDINGS = [
    *(f"the exit status should be {status}" for status in range(3)),
    'it should fail with "b"',
    'it should not pass with "d"',
    'the output should contain "ab"',
]


def scenarios(seed, count):
    chance = random.Random(seed)
    return [
        "\n* ".join([f"Scenario: {number}", *(_text if number % 3 else _order)(chance)])
        for number in range(count)
    ]


def _text(chance):
    printed = chance.choices(list(PIECES), k=chance.randint(1, 5))
    written = "".join(chance.choice(PIECES[piece]) for piece in printed)
    written = chance.choice([written, written.replace("\\n", "\n"), written.removesuffix("\\n")])
    command = f"say {''.join(printed)}"
    check = chance.choice(CHECKS).format(command=command)
    action = f"I run `sh -c '{command} > f'`" if "file" in check else f"I run `{command}`"
    return [action, f'{check}\n"""\n{written}\n"""']


def _order(chance):
    commands = chance.sample(COMMANDS, 2)
    steps = [chance.choice(STEPS[:3]), *chance.choices(STEPS, k=chance.randint(1, 4))]
    return [*(step.format(chance.choice(commands)) for step in steps), chance.choice(ENDINGS)]
