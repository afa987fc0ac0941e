"""Keeps a confined agent CLI's copy of its login in step with the user's own.

Renewing a login ends the old one, so whichever side renews must tell the other. The file itself
cannot be shared, since a mount keeps showing a file that has been replaced.
"""

from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import files, untrusted

MAX_BYTES = 1 << 20


class Login(msgspec.Struct):
    users: str
    agents: str
    agreed: bytes | None = None

    def sync(self) -> None:
        users_file = Path(self.users).resolve()
        users, agents = _read(users_file), _read(Path(self.agents))
        with suppress(OSError):
            if users and users != self.agreed:
                files.write_atomically(Path(self.agents), users, durable=False)
                self.agreed = users
            elif users and agents and agents != self.agreed:
                files.write_atomically(users_file, agents)
                self.agreed = agents


def _read(file: Path) -> bytes | None:
    """None unless it is whole."""
    content = untrusted.read(file, limit=MAX_BYTES) or b""
    return content if files.decode_json(content, dict) else None
