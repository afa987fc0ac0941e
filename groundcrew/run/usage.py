"""Which profiles should take no new task, going by what their agents have reported of usage.

The reports are kept, since a limit outlasts the run that met it.
"""

import time
from collections.abc import Mapping

from groundcrew.config.model import Config
from groundcrew.foundation.files import Stored, Table
from groundcrew.foundation.locks import Lock
from groundcrew.run import nudges
from groundcrew.run.activity import Activity
from groundcrew.run.signs.reading import activity_of
from groundcrew.run.snapshot import Snapshot


class Report(Stored):
    profile: str
    limited_until: float = 0
    percent: float = 0
    percent_until: float = 0
    limited_since: float = 0


_REPORTS = Table("usage.json", "reports", Report, durable=False)  # by slug


def report_of(profile: str, activity: Activity) -> Report:
    report = Report(profile)
    if activity.kind == "limited":
        report.limited_since, report.limited_until = activity.since, nudges.resets_at(activity)
    if activity.usage:
        until = activity.usage.resets_at or activity.since + nudges.UNKNOWN_RESET_SECONDS
        report.percent = activity.usage.percent
        report.percent_until = min(until, activity.since + nudges.LONGEST_LIMIT_SECONDS)
    return report


def reports(now: Snapshot) -> dict[str, Report]:
    """Those that still hold. An agent that has just run `crew done` has the latest figure."""
    found, answered = _REPORTS.load(), []
    for slug, record in now.records.items():
        has_finished = record.is_complete and now.is_alive(slug)
        doing = activity_of(slug, now.sessions[slug]) if has_finished else now.activities.get(slug)
        if doing:
            found[slug] = report_of(record.agent_profile, doing)
            if doing.prompted_at and doing.kind in ("turn-ended", "asking"):
                answered.append((record.agent_profile, doing.prompted_at))
    # A limit may end early, as when a person buys credit or changes the account.
    for report in (it for it in found.values() if it.limited_until):
        if any(name == report.profile and at > report.limited_since for name, at in answered):
            report.limited_until = 0
    return {
        slug: report
        for slug, report in found.items()
        if max(report.limited_until, report.percent_until) > now.taken_at
    }


def remember(now: Snapshot) -> None:
    if reports(now) != _REPORTS.load():
        with Lock("usage"):
            _REPORTS.save(reports(now))


def held_profiles(config: Config, now: Snapshot) -> dict[str, str]:
    """Why, by profile. A logged-out agent holds no slot, so the whole backlog would follow it."""
    most_percent = config.settings.orchestrator.session_limit_percentage
    found = holds(reports(now), most_percent, now.taken_at)
    for slug, activity in now.activities.items():
        if activity.kind == "logged-out":
            record = now.records[slug]
            found[record.agent_profile] = (
                f"is logged out; log in, then pause and resume {record.task_id}"
            )
    return found


def holds(reported: Mapping[str, Report], most_percent: float | None, now: float) -> dict[str, str]:
    """Within a window usage only grows, so the highest figure is the truest."""
    found = {}
    for it in sorted(reported.values(), key=lambda report: report.percent):
        if most_percent is not None and it.percent >= most_percent and it.percent_until > now:
            found[it.profile] = (
                f"has used {it.percent:.0f}% of its limit, and orchestrator.sessionLimitPercentage "
                f"is {most_percent:g}; it takes tasks again at {_time_of(it.percent_until)}"
            )
    for it in sorted(reported.values(), key=lambda report: report.limited_until):
        if it.limited_until > now:
            found[it.profile] = f"is at its usage limit until {_time_of(it.limited_until)}"
    return found


def _time_of(moment: float) -> str:
    return time.strftime("%a %H:%M", time.localtime(moment))
