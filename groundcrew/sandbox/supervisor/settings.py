"""All that a supervisor is told."""

import msgspec

from groundcrew.sandbox.network.allowed import Rules
from groundcrew.sandbox.policy import Policy
from groundcrew.sandbox.supervisor.logins import Login


class GhLogin(msgspec.Struct, frozen=True):
    """What the supervisor needs to get a token from the user's own gh."""

    # Those that it takes for GitHub. No other is ever sent a token.
    hosts: list[str]
    # A profile may choose another account.
    variables: dict[str, str]


class SupervisorSettings(msgspec.Struct, frozen=True, kw_only=True):
    task_id: str
    run_id: str
    argv: list[str]
    environment: dict[str, str]
    policy: Policy
    log_file: str
    network: Rules
    # Whether another sandbox had the task's worktrees first.
    is_beside: bool = False
    passed_logins: list[str]
    # Hosts whose refusal is no news.
    side_hosts: list[str]
    # None if the agent holds gh's login itself.
    gh: GhLogin | None
    login: Login | None
    # Where the agent's copy of it goes, in its CLI's home.
    login_copy: str
