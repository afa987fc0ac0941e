"""What the kit needs of an issue tracker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Literal, Protocol, TypeVar

from .claims import Claim
from .comment import Comment
from .issue import Issue
from .messages import Outcome
from .protocol import SourceError, setting
from .rounds import Remark

Stage = Literal["claimed"] | Outcome

_MOST_READS = 4


class Service(ABC):
    @abstractmethod
    def survey(self, claims: list[Claim]) -> Iterable[Issue]:
        """The ready issues and the claimed ones. One known to be closed may be left out."""

    @abstractmethod
    def fetch(self, name: str) -> Issue:
        """The issue with this id or ref, as it is now. Raises `Gone` if it was deleted."""

    @abstractmethod
    def move(self, issue: Issue, stage: Stage) -> None:
        """Show the stage on the issue, if this tracker has a state for such a stage.

        Raises `Refused` if the state is missing or out of reach.
        """

    @abstractmethod
    def close(self, issue: Issue) -> None:
        """Mark an open issue as done. Raises `Refused` if that is out of reach."""

    @abstractmethod
    def is_in_progress(self, issue: Issue) -> bool:
        """Whether it is in the state that a claim moves it to."""

    @abstractmethod
    def put_back(self, issue: Issue, state: str) -> None:
        """To a state that it once had. Raises `Refused` if that is out of reach."""

    @abstractmethod
    def maybe_claimed(self) -> Iterable[Issue]:
        """At least the open issues on which any machine has a claim."""

    @abstractmethod
    def remarks(self, issue: Issue) -> list[Remark]:
        """At least all of crew's comments, the earliest first by the tracker's own order."""

    @abstractmethod
    def delete_comment(self, issue: Issue, comment_id: str) -> None: ...

    @abstractmethod
    def post(self, issue: Issue, comment: Comment) -> None: ...


class _HasId(Protocol):
    @property
    def id(self) -> object: ...


C = TypeVar("C", bound=_HasId)


def without_gaps(read_pages: Callable[[], list[list[C]]]) -> list[C]:
    """Where pages are counted off, a comment that is deleted during the read hides a later one."""
    earlier: list[C] | None = None
    for _ in range(_MOST_READS):
        pages = read_pages()
        comments = [comment for page in pages for comment in page]
        if len(pages) == 1:
            return comments
        if earlier is not None and {it.id for it in earlier} <= {it.id for it in comments}:
            return earlier
        earlier = comments
    raise SourceError("its comments keep changing while they are read")


def stage_name(variable_prefix: str, stage: Stage) -> tuple[str, str] | None:
    """The setting that names a workflow's state for this stage, and its value."""
    suffix, default = {
        "claimed": ("IN_PROGRESS_STATE", "In Progress"),
        "delivered": ("IN_REVIEW_STATE", "In Review"),
        "failed": ("FAILED_STATE", ""),
        "stopped": ("STOPPED_STATE", ""),
    }[stage]
    variable = f"{variable_prefix}_{suffix}"
    name = setting(variable, default)
    return (variable, name) if name else None


def is_at(variable_prefix: str, stage: Stage, issue: Issue) -> bool:
    target = stage_name(variable_prefix, stage)
    return target is not None and target[1].casefold() == issue.state.casefold()
