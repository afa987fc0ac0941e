import pytest

from groundcrew.foundation.text import without_logins
from groundcrew.git import logins


@pytest.mark.parametrize(
    ("url", "plain"),
    [
        ("https://me:p@ss@host:8/a@b", "https://host:8/a@b"),
        ("HTTPS://token@host", "HTTPS://host"),
        ("git+https://oauth2:x@host/a", "git+https://host/a"),
        ("ssh://git:word@host/a", "ssh://git@host/a"),
        ("git+ssh://git@host/a", "git+ssh://git@host/a"),
        ("git@host:a/b", "git@host:a/b"),
        ("https://host/a?private_token=x&ref=b", "https://host/a?&ref=b"),
        ("https://host/a?X-Amz-Credential=x&X-Amz-Signature=y&part=1", "https://host/a?&&part=1"),
        ("https://host/a?sig=x&X-Goog-Signature=y&design=1", "https://host/a?&&design=1"),
        ("see https://host, or me@host", "see https://host, or me@host"),
    ],
)
def test_a_url_loses_its_login_and_nothing_else(url, plain):
    assert without_logins(url) == plain


@pytest.mark.parametrize(
    "setting",
    [
        "http.extraheader=X-Key: k",
        "remote.origin.proxy=me:word@proxy:1",
        "http.cookiefile=~/.gitcookies",
        "credential.helper=!f() { echo x; }; f",
        "credential.https://host.username=a-token",
        "imap.pass=word",
        "github.oauth-token=t",
        "jira.apikey=k",
        "core.sshcommand=sshpass -p word ssh",
        "alias.pr=!curl -H 'Authorization: token abcdef' host",
        "alias.pr=!curl -u me:word host",
        "alias.pr=!GH_TOKEN=abcdef gh pr list",
    ],
)
def test_a_setting_that_holds_a_login_is_left_out(setting):
    assert logins.left_out([tuple(setting.split("=", 1))]) == []


@pytest.mark.parametrize(
    "setting",
    [
        "user.email=me@example.invalid",
        "user.signingkey=ABCDEF",
        "author.name=Me",
        "alias.tokens=grep -i token",
        'alias.pr=!curl -H "Authorization: token $TOKEN" host',
        "secrets.patterns=password\\s*=.+",
        "hooks.secrets=true",
        "credential.usehttppath=true",
        "url.ssh://git@host/.insteadof=https://host/",
        "includeif.gitdir:~/tokens/.path=more",
        "branch.fix-password.remote=origin",
        "filter.lfs.clean=git-lfs clean -- %f",
    ],
)
def test_a_harmless_setting_stays(setting):
    pair = tuple(setting.split("=", 1))
    assert logins.left_out([pair]) == [pair]
