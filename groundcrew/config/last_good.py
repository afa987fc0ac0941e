"""A copy of each config that has launched an agent, whose reports must outlast a typo in it."""

from pathlib import Path

import msgspec

from groundcrew.config import load
from groundcrew.config.model import Config, Settings
from groundcrew.foundation import files, names, places


def keep(config: Config) -> None:
    copy, encoded = _copy(config.file), msgspec.json.encode(config.settings)
    if files.read(copy) != encoded:
        files.write_atomically(copy, encoded, durable=False)


def recall(file: Path) -> Config | None:
    settings = files.read_json(_copy(file), Settings)
    return load.complete(file, settings) if settings else None


def _copy(file: Path) -> Path:
    return places.state_home() / "last-good-configs" / names.file_stem(str(file))
