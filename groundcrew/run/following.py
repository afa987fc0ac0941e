"""What a record keeps of its pull requests."""

from groundcrew.foundation.files import Stored
from groundcrew.run.checks import Check
from groundcrew.run.ending import Ending


class Published(Stored):
    """What crew has done with one repo's delivery, on the way to its pull request."""

    forge: str
    remote: str
    # The delivered commit that the remote branch was last known to have.
    commit: str
    # The branch's tip before that, which a forge may go on showing for a while.
    replaced: str | None = None
    number: int | None = None
    url: str | None = None
    # The branch of an earlier task, while the pull request is based on that.
    stacked_on: str | None = None


class Untold(Stored):
    """A follow-up of crew's that no agent has been given, and what to put back if none ever is."""

    keys: list[str]
    repos: list[str]
    delivery: Ending
    checks: list[Check]
    rounds: int


class Following(Stored):
    """Of a task whose deliveries go to a forge. It passes from each of its runs to the next."""

    published: dict[str, Published] = {}  # by repo
    # The repos in which its earlier runs delivered work.
    delivered: list[str] = []
    # The keys of all that the agent has been told.
    heard: list[str] = []
    untold: Untold | None = None
    # Follow-ups in a row that no person asked for.
    rounds: int = 0
    # Where the agent can read again what this run was reopened for.
    file: str | None = None
    # Whether an agent of it may have used its user's login, so that the two cannot be told apart.
    ungated: bool = False
