"""The texts that a step can name where its pattern has `{name:text}`, and how each is found."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from ._quoting import QUOTED, unquote

if TYPE_CHECKING:
    from harness.world.subject import Subject
    from harness.world.world import World

#: Each function takes the world, and then what stands in the place of each `""`.
FORMS: dict[str, Callable[..., Subject]] = {
    "the output": lambda world: world.output.subject(),
    "the standard output": lambda world: world.output.subject("stdout"),
    "the error output": lambda world: world.output.subject("stderr"),
    'the output of ""': lambda world, name: world.output.subject("output", name),
    'the standard output of ""': lambda world, name: world.output.subject("stdout", name),
    'the error output of ""': lambda world, name: world.output.subject("stderr", name),
    'the file ""': lambda world, path: world.file_subject(path),
    'the log of the program ""': lambda world, name: world.stand_ins.log(name),
    "the screen": lambda world: world.terminal.subject(),
    "the response": lambda world: world.http.body(),
    'the header "" of the response': lambda world, header: world.http.header(header),
    'the request to ""': lambda world, name: world.named_server(name).body(),
    'the header "" of the request to ""': lambda world, header, name: world.named_server(
        name
    ).header(header),
    'the request log of ""': lambda world, name: world.named_server(name).log(),
}
_VALUE = rf"the (JSON|YAML) value ({QUOTED}) in "
SUBJECT = rf"(?:{_VALUE})?(?:{'|'.join(FORMS)})".replace('""', QUOTED)


class Text(str):
    """The argument for `{name:text}`: the words that name it, such as `the file "a.txt"`."""

    def of(self, world: World) -> Subject:
        if value := re.match(_VALUE, self):
            whole = Text(self[value.end() :]).of(world)
            return world.value_in(whole, value[1], unquote(value[2]))
        find = FORMS[re.sub(QUOTED, '""', self)]
        return find(world, *map(unquote, re.findall(QUOTED, self)))
