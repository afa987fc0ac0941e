"""Where the forge is."""

from ...kit.http import base_url
from ...kit.protocol import setting
from ...kit.remotes import Site


def root() -> str:
    return base_url("GITEA_URL")


def site() -> Site:
    return Site(root(), setting("GITEA_REMOTE_HOSTS"))
