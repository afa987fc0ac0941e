"""What a record keeps of `verify`: what is to be checked, and what was seen."""

from groundcrew.foundation.files import Stored
from groundcrew.run.ending import Ending


class Due(Stored):
    repo: str
    commit: str
    command: str


class Delivery(Stored):
    """What `crew done` asked for, until `verify` has answered."""

    ending: Ending
    allow_dirty: bool
    due: list[Due]
    config_file: str


class Check(Stored, kw_only=True):
    """What crew saw when it ran `verify` on one commit."""

    repo: str
    commit: str
    command: str
    ts: str
    passed: bool
    failure: str | None = None
    last_lines: list[str] = []
    output_file: str | None = None

    @property
    def subject(self) -> Due:
        return Due(self.repo, self.commit, self.command)

    @property
    def summary(self) -> str:
        return f"`{self.command}` {self.failure or 'passed'} on {self.repo} at {self.commit[:7]}"
