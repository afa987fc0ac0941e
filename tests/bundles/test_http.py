import ssl
import subprocess
import time

import pytest
from crewspec.fakes.trackers.base import TOKEN, Reply

from groundcrew.bundles.kit import http
from groundcrew.bundles.kit.protocol import SourceError

on_one_tracker = pytest.mark.parametrize("site", ["github"], indirect=True)


def test_a_rate_limit_is_respected_across_calls(site, bundle, monkeypatch):
    site.add()
    site.faults = ["rate limit"]
    for _ in range(2):
        with pytest.raises(SourceError, match="rate limit is reached"):
            bundle.tasks()
    assert len(site.exchanges) == 1
    later = time.time() + site.limited_for + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert bundle.ready() == [1]


def test_a_short_rate_limit_and_a_hiccup_are_sat_out(site, bundle):
    site.add()
    site.limited_for, site.faults = 0, ["rate limit", "outage"]
    assert bundle.ready() == [1]


def test_what_cannot_be_retried_gets_a_fresh_connection(site, bundle):
    site.add()
    bundle.progress(1, "half way")
    *reads, comment = [request.client_port for request, _ in site.exchanges]
    assert len(set(reads)) == 1
    assert comment not in reads


def test_an_outage_is_reported_without_the_secret(site, bundle):
    site.faults = ["outage"] * 3
    with pytest.raises(SourceError, match="502") as failure:
        bundle.tasks()
    assert "***" in str(failure.value)
    assert site.exchanges[0][0].headers["authorization"].split()[-1] not in str(failure.value)


@pytest.mark.parametrize(
    ("value", "problem"), [("wrong", "did not accept"), ("", "not set"), ("a\nb", "odd character")]
)
def test_a_bad_token_says_so(site, bundle, monkeypatch, value, problem):
    monkeypatch.setenv(site.secret, value)
    with pytest.raises(SourceError, match=problem) as failure:
        bundle.tasks()
    assert site.secret in str(failure.value)


def test_an_answer_of_another_shape_is_explained(site, bundle, monkeypatch):
    monkeypatch.setattr(site, "answer", lambda request: Reply("<html>Log in to the wifi</html>"))
    with pytest.raises(SourceError, match="did not answer as"):
        bundle.tasks()


@on_one_tracker
def test_the_token_follows_no_redirect_to_another_origin(site, bundle, monkeypatch):
    with type(site)() as other:
        moved = Reply({}, 301, {"Location": f"{other.url}/user"})
        monkeypatch.setattr(site, "answer", lambda request: moved)
        with pytest.raises(SourceError, match="token is not sent there"):
            bundle.tasks()
    assert other.exchanges == []


@on_one_tracker
def test_the_proxy_is_used_with_its_login(site, bundle, monkeypatch):
    with type(site)() as proxy:
        proxy.add()
        monkeypatch.delenv("no_proxy")
        monkeypatch.setenv("http_proxy", proxy.url.replace("//", "//me:p%40ss@"))
        assert bundle.ready() == [1]
    assert site.exchanges == []
    assert proxy.exchanges[0][0].headers["proxy-authorization"] == "Basic bWU6cEBzcw=="


@on_one_tracker
def test_certificates_are_checked_against_the_systems(site, bundle, monkeypatch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    names = ["-subj", "/CN=stand-in", "-addext", "subjectAltName=IP:127.0.0.1"]
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names, *files], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with type(site)(tls=context) as secure:
        secure.add()
        monkeypatch.setenv("GITHUB_API_URL", secure.url)
        with pytest.raises(SourceError, match="certificate"):
            bundle.tasks()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert bundle.ready() == [1]


@pytest.mark.parametrize(
    ("text", "url"),
    [("jira.example", "https://jira.example"), ("HTTPS://H.example/v3/", "https://h.example/v3")],
)
def test_an_address_is_tidied(monkeypatch, text, url):
    monkeypatch.setenv("SITE", text)
    assert http.base_url("SITE") == url


@pytest.mark.parametrize("text", ["http://jira.example", f"https://me:{TOKEN}@h", "https://h:x"])
def test_an_unsafe_address_is_refused(monkeypatch, text):
    monkeypatch.setenv("SITE", text)
    with pytest.raises(SourceError, match=r"SITE must .* https://") as failure:
        http.base_url("SITE")
    assert TOKEN not in str(failure.value)
