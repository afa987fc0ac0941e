"""Asks questions on the terminal. Enter takes the default."""

from collections.abc import Mapping

from groundcrew.foundation.errors import CrewError, did_you_mean
from groundcrew.foundation.text import one_line


class Questions:
    def __init__(self, without_asking: str = "", *, take_defaults: bool = False) -> None:
        """`without_asking` tells someone with no terminal what to do."""
        self._without_asking, self._take_defaults = without_asking, take_defaults

    def text(self, question: str, default: str) -> str:
        if self._take_defaults:
            return default
        shown = f" [{default}]" if default else ""
        return self._read(f"{question}{shown}: ") or default

    def choose(
        self, question: str, options: Mapping[str, str], default: list[str], *, several: bool
    ) -> list[str]:
        if self._take_defaults:
            return default
        print(question)
        width = max(map(len, options))
        for number, (name, description) in enumerate(options.items(), 1):
            print(f"  {number}. {one_line(name):{width}}  {one_line(description)}".rstrip())
        meanings = {name.casefold(): name for name in options}
        meanings |= {str(number): name for number, name in enumerate(options, 1)}
        request = "Names or numbers" if several else "Name or number"
        while words := self._read(f"{request} [{', '.join(default)}]: ").replace(",", " ").split():
            if unknown := [word for word in words if word.casefold() not in meanings]:
                print(f'"{unknown[0]}" is not on the list.{did_you_mean(unknown[0], options)}')
            elif len(words) > 1 and not several:
                print("Choose one.")
            else:
                return list(dict.fromkeys(meanings[word.casefold()] for word in words))
        return default

    def confirm(self, question: str) -> bool:
        return self._read(f"{question} [Y/n]: ").casefold() in ("", "y", "yes")

    def _read(self, prompt: str) -> str:
        try:
            return input(f"{one_line(prompt)} ").strip()
        except EOFError:
            print()
            raise CrewError(f"the input ended before an answer. {self._without_asking}") from None
