"""JSON over HTTP to one server: certificates, proxy, retries, and rate limits across calls."""

import math
import os
import re
import ssl
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote, urlencode, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import msgspec
import truststore
import urllib3

from .protocol import RateLimited, SourceError, scratch_path, setting

T = TypeVar("T")
Response = urllib3.BaseHTTPResponse

# For a rate limit that does not say when it ends. It doubles while the limit keeps coming back.
USUAL_WAIT_SECONDS = 60

_SOON_AGAIN_SECONDS = 300
_ATTEMPTS = 3
_MOST_REDIRECTS = 5
_FIRST_RETRY_SECONDS = 0.3
_TIMEOUT = urllib3.Timeout(connect=5, read=20)
_LONGEST_SLEEP_SECONDS = 3
_LONGEST_PAUSE_SECONDS = 3600
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Refused(SourceError):
    """The tracker understood and said no, so asking again will not help."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class Unauthorized(SourceError):
    """The token was not accepted, or not for this request."""


class Pause(msgspec.Struct):
    until: float
    version: int = 1
    #: Its length, if that was only the usual wait or a doubling of it.
    guess: float = 0


def required(variable: str, place: str = 'its "environment" in the config') -> str:
    value = setting(variable)
    if not value:
        raise SourceError(f"{variable} is not set; set it in {place}")
    return value


def token(variable: str) -> str:
    value = required(variable, "your environment or in crew's secrets.env")
    if not re.fullmatch(r"[!-~]+", value):
        raise SourceError(f"{variable} has a space or an odd character in it; copy it again")
    return value


def base_url(variable: str, default: str = "") -> str:
    text = setting(variable, default) or required(variable)
    try:
        url = urllib3.util.parse_url(text if "://" in text else f"https://{text}")
    except ValueError:
        url = urllib3.util.Url()
    if url.auth or not url.host:
        raise SourceError(f"{variable} must look like https://host, with no user or password")
    if not _is_private(url):
        raise SourceError(f"{variable} must start with https://, since the token is sent to it")
    return f"{url.scheme}://{url.netloc}{url.path or ''}".rstrip("/")


def retry_after(response: Response) -> float | None:
    value = response.headers.get("retry-after", "")
    return float(value) if value.isdecimal() else None


def seconds_until(response: Response, header: str, ticks_per_second: int = 1) -> float | None:
    value = response.headers.get(header, "")
    return int(value) / ticks_per_second - time.time() if value.isdecimal() else None


class Client:
    """`rate_limit` gives the seconds to wait when a response is the tracker's "too many"."""

    def __init__(
        self,
        name: str,
        url: str,
        *,
        headers: Mapping[str, str],
        secret_variable: str,
        rate_limit: Callable[[Response], float | None],
    ) -> None:
        self.name, self.url = name, url
        self._headers = {
            "Accept": "application/json",
            "Accept-Encoding": "gzip",
            "Content-Type": "application/json",
            "User-Agent": "groundcrew",
            **headers,
        }
        self._secret_variable, self._rate_limit = secret_variable, rate_limit
        self._pause_file = Path(scratch_path("rate-limit.json"))
        self._pool = _connect(url)

    def get(self, path: str, shape: type[T], **query: str | int) -> T:
        return self.decode(self.request("GET", path, query=query, repeatable=True), shape)

    def request(
        self,
        method: str,
        path: str,
        *,
        repeatable: bool,
        query: Mapping[str, str | int] | None = None,
        body: object = None,
    ) -> Response:
        url = self.url + path + (f"?{urlencode(query)}" if query else "")
        return self.checked(self.send(method, url, body, repeatable=repeatable))

    def send(
        self, method: str, url: str, body: object, *, repeatable: bool, retry_5xx: bool = True
    ) -> Response:
        """Only a `repeatable` request is sent again when its fate is unknown."""
        self._check_pause()
        if not repeatable:
            self._pool.clear()  # a kept connection may be closing just as we write to it
        for attempt in range(_ATTEMPTS):
            last = attempt == _ATTEMPTS - 1
            try:
                response = self._exchange(method, url, body)
            except urllib3.exceptions.HTTPError as error:
                if last or not repeatable or isinstance(error, urllib3.exceptions.ReadTimeoutError):
                    raise SourceError(f"cannot reach {self.name} at {self.url}: {error}") from None
                time.sleep(_FIRST_RETRY_SECONDS * 2**attempt)
                continue
            if (wait := self._rate_limit(response)) is not None:
                if last or wait > _LONGEST_SLEEP_SECONDS:
                    raise self.pause(wait)
                time.sleep(max(wait, _FIRST_RETRY_SECONDS))
            elif response.status >= 500 and repeatable and retry_5xx and not last:
                time.sleep(_FIRST_RETRY_SECONDS * 2**attempt)
            else:
                break
        return response

    def download_end(self, path: str, size: int) -> bytes:
        """The last whole lines of a file. A redirect is followed, but without the token."""
        self._check_pause()
        url, headers = self.url + path, self._headers
        try:
            for _ in range(_MOST_REDIRECTS):
                response = _connect(url).request(
                    "GET",
                    url,
                    headers=headers,
                    retries=False,
                    timeout=_TIMEOUT,
                    preload_content=False,
                )
                if response.status == 200:
                    return _end_of(response, size)
                if not (location := response.get_redirect_location()):
                    break
                url = urljoin(url, location)
                if not _is_private(urllib3.util.parse_url(url)):
                    raise SourceError(f"{self.url} points on to an address that is not https://")
                if urlsplit(url)[:2] != urlsplit(self.url)[:2]:
                    headers = {"User-Agent": self._headers["User-Agent"]}
            if headers is self._headers and (wait := self._rate_limit(response)) is not None:
                raise self.pause(wait)
        except urllib3.exceptions.HTTPError as error:
            # Only the host is named, since a signed address is a key to the file.
            reason = type(error).__name__
            raise SourceError(f"cannot reach {urlsplit(url).hostname} ({reason})") from None
        raise SourceError(f"{urlsplit(url).hostname} answered {response.status}")

    def checked(self, response: Response) -> Response:
        if response.status < 300:
            return response
        detail = self.quote(response.data.decode(errors="replace"))
        if response.status == 401:
            raise self.bad_token(detail)
        message = f"{self.name} answered {response.status}: {detail}"
        final = 400 <= response.status < 500 and response.status not in (407, 408, 409)
        raise Refused(message, response.status) if final else SourceError(message)

    def decode(self, response: Response, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(response.data, type=shape)
        except ValueError as error:
            raise SourceError(f"{self.url} did not answer as {self.name} does: {error}") from None

    def bad_token(self, said: str = "") -> Unauthorized:
        why = f"it lacks a scope ({said})" if "scope" in said else "it is wrong, expired or revoked"
        return Unauthorized(f"{self.name} did not accept {self._secret_variable}: {why}")

    def quote(self, text: str) -> str:
        """The server's words, fit for a log: an error page may echo the request's headers."""
        sent = self._headers.get("Authorization", "").split()[-1:]
        for secret in (*sent, setting(self._secret_variable)):
            text = text.replace(secret, "***")
        return " ".join(text.split())[:300]

    def _exchange(self, method: str, url: str, body: object) -> Response:
        data = None if body is None else msgspec.json.encode(body)
        for _ in range(_MOST_REDIRECTS):
            if urlsplit(url)[:2] != urlsplit(self.url)[:2]:
                host = urlsplit(url).hostname
                raise SourceError(f"{self.url} points on to {host}; the token is not sent there")
            response = self._pool.request(
                method, url, body=data, headers=self._headers, retries=False, timeout=_TIMEOUT
            )
            location = response.get_redirect_location()
            if not location:
                break
            url = urljoin(url, location)
        return response

    def _last_pause(self) -> Pause:
        try:
            return msgspec.json.decode(self._pause_file.read_bytes(), type=Pause)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return Pause(0)

    def _check_pause(self) -> None:
        until = self._last_pause().until
        if 0 < until - time.time() <= _LONGEST_PAUSE_SECONDS:
            raise self._limited(until)

    def pause(self, seconds: float) -> SourceError:
        """No process of this bundle makes a request for that long."""
        guess = 0.0
        if seconds == USUAL_WAIT_SECONDS:
            last = self._last_pause()
            was_too_short = 0 <= time.time() - last.until < _SOON_AGAIN_SECONDS
            seconds = guess = max(seconds, 2 * last.guess if was_too_short else 0)
        until = time.time() + min(seconds, _LONGEST_PAUSE_SECONDS)
        draft = self._pause_file.with_suffix(f".{os.urandom(4).hex()}")
        draft.write_bytes(
            msgspec.json.encode(Pause(until, guess=min(guess, _LONGEST_PAUSE_SECONDS)))
        )
        draft.replace(self._pause_file)
        return self._limited(until)

    def _limited(self, until: float) -> SourceError:
        when = time.strftime("%H:%M:%S UTC", time.gmtime(until))
        return RateLimited(
            f"{self.name}'s rate limit is reached; not asking again before {when}",
            time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(math.ceil(until))),
        )


def _is_private(url: urllib3.util.Url) -> bool:
    return url.scheme == "https" or (url.host or "").strip("[]") in _LOOPBACK


def _end_of(response: Response, size: int) -> bytes:
    kept = b""
    for chunk in response.stream(size):
        kept = (kept + chunk)[-size - 1 :]
    if len(kept) <= size:
        return kept
    return kept.partition(b"\n")[2] or kept[1:]


def _connect(url: str) -> urllib3.PoolManager:
    target = urlsplit(url)
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    proxies = getproxies()
    address = proxies.get(target.scheme) or proxies.get("all")
    if not address or proxy_bypass(target.netloc):
        return urllib3.PoolManager(ssl_context=context)
    try:
        proxy = urllib3.util.parse_url(address if "://" in address else f"http://{address}")
        login = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth or "") or None)
        return urllib3.ProxyManager(
            proxy._replace(auth=None).url, proxy_headers=login, ssl_context=context
        )
    except ValueError:
        raise SourceError(f"{target.scheme}_proxy must look like http://host:port") from None
