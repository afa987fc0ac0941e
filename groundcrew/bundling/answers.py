"""The envelope that every answer of a bundle comes in."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from groundcrew.foundation import clock
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.process import Finished

T = TypeVar("T")

_NULL = msgspec.Raw(b"null")


class BundleError(CrewError):
    """A call did not give a usable answer. If a rate limit is why, `retry_at` is its end."""

    def __init__(self, message: str, retry_at: str | None = None) -> None:
        super().__init__(message)
        self.retry_at = retry_at


class _Failure(msgspec.Struct, rename="camel"):
    message: str = ""
    retry_at: object = None


class _Envelope(msgspec.Struct):
    ok: bool
    data: msgspec.Raw = _NULL
    error: _Failure | str | None = None


def read_answer(finished: Finished, shape: type[T], redact: Callable[[str], str] = str) -> T:
    """The `data` of a successful answer. An error is redacted before a cut can split a secret."""
    text = finished.stdout.decode("utf-8-sig", errors="replace")
    try:
        envelope = _read_envelope(text)
        if not envelope.ok:
            raise _reported(envelope.error, redact)
        if finished.ok:
            return msgspec.json.decode(
                b"{}" if envelope.data == _NULL else envelope.data, type=shape
            )
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        if finished.ok:
            why, start = redact(str(error)), redact(text)[:200]
            raise BundleError(f"its answer is not protocol 1 ({why}): {start!r}") from None
    stdout, stderr = redact(text), redact(finished.stderr.decode(errors="replace"))
    complaint = Finished(finished.exit_code, stdout.encode(), stderr.encode()).complaint
    raise BundleError(f"it exited with status {finished.exit_code}: {complaint}")


def _reported(error: _Failure | str | None, redact: Callable[[str], str]) -> BundleError:
    failure = error if isinstance(error, _Failure) else _Failure(error or "")
    message = redact(failure.message or "it reported a failure without a message")[:2000]
    when = failure.retry_at
    return BundleError(message, when if isinstance(when, str) and clock.is_stamp(when) else None)


def _read_envelope(text: str) -> _Envelope:
    try:
        return msgspec.json.decode(text, type=_Envelope)
    except msgspec.DecodeError:
        import json

        # Half an emoji, or a bare tab, in one title must not hide the whole backlog.
        mended = json.dumps(json.loads(text, strict=False), ensure_ascii=False)
        return msgspec.json.decode(mended.encode(errors="replace"), type=_Envelope)
