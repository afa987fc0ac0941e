"""Secrets come from the environment, else from `secrets.env`; never from the config."""

import io
import os
from collections.abc import Sequence

from groundcrew.foundation import jsonc, places


def lookup(names: Sequence[str]) -> dict[str, str]:
    """The values of those of `names` that are set."""
    found = {name: value for name in names if (value := os.environ.get(name))}
    return stored(names) | found if len(found) < len(names) else found


def stored(names: Sequence[str]) -> dict[str, str]:
    """The values of those of `names` that are in the file."""
    if not places.secrets_file().exists():
        return {}
    from dotenv import dotenv_values

    stream = io.StringIO(jsonc.read_text(places.secrets_file()))
    values = dotenv_values(stream=stream, interpolate=False)
    return {name: value for name in names if (value := values.get(name))}
