"""Marks a run as one whose deliveries go to a forge. What was delivered before that is left be."""

import msgspec

from groundcrew.config.model import Config
from groundcrew.run.record import Following, Record
from groundcrew.sandbox.runners import runner


def enlist(config: Config, record: Record) -> None:
    """The caller saves the record."""
    following = record.following or Following()
    profile = config.agents.profiles.get(record.agent_profile)
    has_logins = not runner.is_on() or profile is None or bool(profile.pass_logins)
    record.following = msgspec.structs.replace(following, ungated=following.ungated or has_logins)
