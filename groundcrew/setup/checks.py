"""One finding of a doctor."""

from collections.abc import Iterable
from typing import Literal

import msgspec

Status = Literal["ok", "warn", "fail"]


class Check(msgspec.Struct, frozen=True):
    """Unless it is `ok`, the detail names the cause and the fix. Only `fail` fails the doctor."""

    status: Status
    name: str
    detail: str


def passed(checks: Iterable[Check]) -> bool:
    return all(check.status != "fail" for check in checks)
