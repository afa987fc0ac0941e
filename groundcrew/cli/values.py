"""The kinds of value that flags take. Each reads one, or says what it should look like."""

import argparse
import time
from contextlib import suppress


def text(value: str) -> str:
    if not value.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    return value


def days(value: str) -> float:
    if not value.removesuffix("d").replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a number of days, such as 30")
    return float(value.removesuffix("d"))


def seconds(value: str) -> int:
    if not (value.isdecimal() and int(value)):
        raise argparse.ArgumentTypeError(f"{value!r} is not a number of seconds, such as 900")
    return int(value)


def port(value: str) -> int:
    if not (value.isdecimal() and 0 < int(value) < 1 << 16):
        raise argparse.ArgumentTypeError(f"{value!r} is not a port, such as 3000")
    return int(value)


def percent(value: str) -> float:
    number = value.removesuffix("%")
    if not (number.replace(".", "", 1).isdecimal() and float(number) <= 100):
        raise argparse.ArgumentTypeError(f"{value!r} is not a percentage, such as 85")
    return float(number)


def moment(value: str) -> float:
    from datetime import datetime

    try:
        when = datetime.fromtimestamp(int(value)) if value.isdecimal() else None
        return (when or datetime.fromisoformat(value)).timestamp()
    except (ValueError, OverflowError, OSError):
        raise argparse.ArgumentTypeError(
            f"{value!r} is not a time, such as 2030-01-31T05:30Z, or seconds since 1970"
        ) from None


def since(value: str) -> float:
    number, unit = value[:-1], {"m": 60, "h": 3600, "d": 86400}.get(value[-1:].lower())
    if unit and number.replace(".", "", 1).isdecimal():
        return max(time.time() - float(number) * unit, 0)
    with suppress(argparse.ArgumentTypeError):
        if not value.isdecimal() and (when := moment(value)) <= time.time():
            return max(when, 0)
    raise argparse.ArgumentTypeError(
        f"{value!r} is not a span, such as 90m, 12h or 3d, or a past time, such as 2024-01-31T18:00"
    )
