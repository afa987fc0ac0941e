"""All that a supervisor is told."""

import msgspec

from groundcrew.config.model import SandboxSettings
from groundcrew.sandbox.logins import Login
from groundcrew.sandbox.policy import Policy


class Orders(msgspec.Struct, frozen=True, kw_only=True):
    task_id: str
    run_id: str
    argv: list[str]
    environment: dict[str, str]
    policy: Policy
    config_file: str
    log_file: str
    settings: SandboxSettings
    own_model_apis: list[str]
    logins: list[Login]
