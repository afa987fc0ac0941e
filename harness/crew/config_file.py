"""The crew.config.jsonc of a world, rewritten at each change."""

import json
from pathlib import Path
from typing import Any

from ..world.files import Json, merged, read_if_there, write_whole
from ..world.host import Host
from .contract import Places


class ConfigFile:
    def __init__(self, host: Host, places: Places) -> None:
        self.settings: Json = {}
        self._host = host
        self._places = places

    def change(self, changes: Json) -> None:
        """Mappings merge, `None` removes a key, anything else replaces."""
        self.settings = merged(self.settings, changes)
        write_whole(self._places.config_file, json.dumps(self.settings, indent=2) + "\n")
        self._follow_moves()

    def set(self, dotted_key: str, value: Any) -> None:
        for key in reversed(dotted_key.split(".")):
            value = {key: value}
        self.change(value)

    def change_source(self, name: str, changes: Json) -> None:
        """Change the entry in `sources` of that name, adding one if there is none."""
        entries = {s.get("name", s["kind"]): s for s in self.settings.get("sources", [])}
        entries[name] = merged(entries.get(name, {"kind": name}), changes)
        self.change({"sources": list(entries.values())})

    def remove(self) -> None:
        self.settings = {}
        self._places.config_file.unlink(missing_ok=True)

    def agents_variables(self) -> list[str]:
        """The names of the variables that these settings give to some agent."""
        profiles = self.settings.get("agents", {}).get("profiles", {}).values()
        places = [self.settings.get("workspace", {}), *profiles]
        return [name for place in places for name in place.get("environment", {})]

    def on_disk(self, path: Path | None = None) -> Any:
        """What `crew init` wrote: a comment header without braces, then plain JSON."""
        raw = read_if_there(path or self._places.config_file)
        return None if raw is None else json.loads(raw[raw.find(b"{") :])

    def _follow_moves(self) -> None:
        """Keep the observers looking where these settings tell crew to put things."""
        places = self._places
        places.base = self._path("workspace", "baseDirectory") or places.base
        places.worktree_directory = self._path("workspace", "worktreeDirectory")
        places.log_file = self._path("logging", "file")
        places.branch_prefix = self._text("git", "branchPrefix") or "crew"

    def _text(self, section: str, key: str) -> str | None:
        keys = self.settings.get(section)
        value = keys.get(key) if isinstance(keys, dict) else None
        return value if isinstance(value, str) else None

    def _path(self, section: str, key: str) -> Path | None:
        text = self._text(section, key)
        if text is None:
            return None
        return self._host.path(text if text.startswith("~") else str(self._places.config / text))
