"""All that a supervisor is told."""

import msgspec

from groundcrew.sandbox.network.allowed import Rules
from groundcrew.sandbox.policy import Policy
from groundcrew.sandbox.supervisor.logins import Login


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
    logins: list[Login]
