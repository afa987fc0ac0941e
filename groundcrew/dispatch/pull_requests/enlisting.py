"""Marks a run as one whose deliveries go to a forge. What was delivered before that is left be."""

from contextlib import suppress

import msgspec

from groundcrew.config.model import Config
from groundcrew.forges.forge import configured
from groundcrew.foundation.errors import CrewError
from groundcrew.run.following import Following
from groundcrew.run.record import Record
from groundcrew.sandbox.runners import runner


def enlist(config: Config, record: Record) -> None:
    """The caller saves the record."""
    following = record.following or Following()
    ungated = following.ungated or _can_write_as_its_user(config, record.agent_profile)
    record.following = msgspec.structs.replace(following, ungated=ungated)


def _can_write_as_its_user(config: Config, profile_name: str) -> bool:
    profile = config.agents.profiles.get(profile_name)
    if not runner.is_on() or profile is None or {"gh", "https"}.intersection(profile.pass_logins):
        return True
    given = {
        *profile.pass_environment,
        *profile.environment,
        *config.settings.workspace.environment,
    }
    for forge in configured(config).values() if given else ():
        with suppress(CrewError):  # the tick says what is wrong with it
            if any(given & {name, forge.secret_name(name)} for name in forge.manifest.secrets):
                return True
    return False
