#!/usr/bin/env python3
"""Fetch a loopback URL by any route there is: directly, then through the proxy variable.

So a success does not depend on how a sandbox lets traffic out, and a failure means that both
routes are closed.
"""

import os
import sys
from http.client import HTTPConnection, HTTPException
from urllib.parse import unquote, urlsplit

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def get(via: str, target: str) -> str:
    from base64 import b64encode

    server = urlsplit(via)
    headers = {}
    if server.username:
        login = unquote(f"{server.username}:{server.password or ''}")
        headers["Proxy-Authorization"] = "Basic " + b64encode(login.encode()).decode()
    connection = HTTPConnection(server.hostname or "", server.port, timeout=5)
    connection.request("GET", target, headers=headers)
    response = connection.getresponse()
    body = response.read().decode(errors="replace")
    if response.status != 200:
        raise HTTPException(f"HTTP {response.status} {body}")
    return body


def main() -> int:
    url = sys.argv[1]
    if urlsplit(url).hostname not in LOOPBACK:
        sys.exit(f"{url} is not on loopback; scenarios reach only their own servers")
    routes = [(url, urlsplit(url).path or "/")]
    proxy = os.environ.get("http_proxy") or os.environ.get("HTTP_PROXY")
    if proxy:
        routes.append((proxy, url))
    for via, target in routes:
        try:
            print(get(via, target))
        except (OSError, HTTPException) as error:
            print(f"via {urlsplit(via).hostname}:{urlsplit(via).port}: {error}", file=sys.stderr)
        else:
            return 0
    return 1


if __name__ == "__main__":
    sys.exit(main())
