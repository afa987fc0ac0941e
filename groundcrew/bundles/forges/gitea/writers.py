"""Who can write to a repo. Gitea tells that outright only to the repo's admins."""

from functools import cached_property
from urllib.parse import quote

from ...kit.http import Refused
from .api import Api
from .shapes import Permission, Team, User

_WRITING = ("write", "admin", "owner")
_NOT_AN_ORGANISATIONS = 405


class Writers:
    def __init__(self, api: Api, repo: str) -> None:
        self._api, self._path = api, f"/repos/{repo}"
        self._known: dict[str, bool | None] = {}

    def include(self, login: str) -> bool | None:
        """None if this token cannot tell."""
        if login not in self._known:
            self._known[login] = self._find_out(login)
        return self._known[login]

    def _find_out(self, login: str) -> bool | None:
        # Those who can be assigned are the writers, and the members of teams that only read.
        if login not in self._assignable:
            return False
        writing = list(filter(_writes_code, self._teams))
        if len(writing) == len(self._teams):
            return True
        stated = self._stated_permission(login)
        # What is stated leaves out a team whose rights are set unit by unit.
        if stated in _WRITING:
            return True
        teams = [self._members(team) for team in writing]
        if any(login in members for members in teams if members):
            return True
        return None if stated is None or None in teams else False

    @cached_property
    def _assignable(self) -> set[str]:
        return {user.login for user in self._api.get(f"{self._path}/assignees", list[User])}

    @cached_property
    def _teams(self) -> list[Team]:
        try:
            return self._api.get(f"{self._path}/teams", list[Team])
        except Refused as refusal:
            if refusal.status == _NOT_AN_ORGANISATIONS:
                return []
            raise

    def _stated_permission(self, login: str) -> str | None:
        path = f"{self._path}/collaborators/{quote(login, safe='')}/permission"
        try:
            return self._api.get(path, Permission).permission
        except Refused:
            return None

    def _members(self, team: Team) -> list[str] | None:
        """Only its members and the organisation's owners may see them."""
        try:
            return [user.login for user in self._api.every(f"/teams/{team.id}/members", list[User])]
        except Refused:
            return None


def _writes_code(team: Team) -> bool:
    if team.permission in ("admin", "owner"):
        return True
    return (team.units_map or {}).get("repo.code") in _WRITING
