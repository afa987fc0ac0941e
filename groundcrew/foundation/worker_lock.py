"""Whether `crew worker` has this state folder. Every command that is run beside it can ask."""

from groundcrew.foundation.locks import Lock

NAME = "worker"


def is_held() -> bool:
    return Lock(NAME).is_held()


def life() -> str | None:
    """An id for this start of the worker. The file that a killed one left counts for nothing."""
    return (Lock(NAME).holder() or None) if is_held() else None
