"""Run records, markers and verdicts. Whatever is read is held to the contract."""

from pathlib import Path

from msgspec import Struct

from ...world.files import Json, read_if_there
from ..contract import Places, session_name, task_id
from ..schemas import ContractViolation, Marker, RunRecord, Verdicts, checked


def _read(path: Path, schema: type[Struct]) -> Json | None:
    raw = read_if_there(path)
    return None if raw is None else checked(raw, schema, path)


class State:
    def __init__(self, places: Places) -> None:
        self._places = places

    def record(self, task: str) -> Json | None:
        path = self._places.record(task)
        record = _read(path, RunRecord)
        if record and record["sessionName"] != session_name(record["taskId"]):
            raise ContractViolation(f"{path} breaks the contract: sessionName is not crew-<slug>")
        return record

    def record_files(self) -> list[Path]:
        return sorted(self._places.runs.glob("*.json"))

    def records(self) -> list[Json]:
        return [record for path in self.record_files() if (record := _read(path, RunRecord))]

    def file_times(self) -> dict[str, int]:
        """When each file of the state, the clones and the workspaces was written; no source's."""
        files = (*self._places.state.rglob("*"), *self._places.base.rglob("*"))
        ours = (file for file in files if file.is_file() and "source-scratch" not in file.parts)
        return {str(file): file.stat().st_mtime_ns for file in ours}

    def marker(self, task: str) -> Json | None:
        return _read(self._places.marker(task), Marker)

    def verdicts(self) -> dict[str, Json]:
        found = _read(self._places.verdicts, Verdicts)
        return dict(found["verdicts"]) if found else {}

    def verdict(self, task: str) -> Json | None:
        return self.verdicts().get(task_id(task))
