import io
import random
import socket
import threading
from contextlib import ExitStack

import pytest

from groundcrew.sandbox.network import hosts, outbound
from groundcrew.sandbox.network.proxy import Proxy, read_request


@pytest.fixture(autouse=True)
def no_proxy_of_the_machine(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        yield listener


@pytest.fixture
def denied():
    return []


@pytest.fixture
def send(denied):
    """Sends bytes to a proxy that allows those entries, and gives the client's socket."""
    with ExitStack() as stack:

        def send(request, *entries):
            client, served = socket.socketpair()
            stack.enter_context(client).settimeout(30)
            proxy = Proxy(hosts.Network(hosts.parse_all(entries)).allows, denied.append)

            def serve():
                with served:
                    proxy.serve(served)

            threading.Thread(target=serve, daemon=True).start()
            client.sendall(request.encode())
            return client

        yield send


def address_of(server):
    return f"127.0.0.1:{server.getsockname()[1]}"


def read_all(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def test_a_tunnel_carries_both_ways_after_one_side_has_finished(server, send):
    content = random.Random(1).randbytes(3_000_000)
    client = send(f"CONNECT {address_of(server)} HTTP/1.1\r\n\r\nearly", address_of(server))
    client.shutdown(socket.SHUT_WR)
    far, _ = server.accept()
    assert read_all(far) == b"early"

    def answer():
        with far:
            far.sendall(content)

    threading.Thread(target=answer).start()
    assert read_all(client) == b"HTTP/1.1 200 Connection established\r\n\r\n" + content


@pytest.mark.parametrize(
    "body",
    ["Content-Length: 2\r\n\r\nhi", "Transfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n"],
)
def test_the_users_proxy_gets_one_request_for_the_host_that_was_checked(
    server, send, monkeypatch, body
):
    monkeypatch.setenv("HTTP_PROXY", f"http://me:p%40ss@{address_of(server)}")
    first = f"POST http://a.test/x HTTP/1.1\r\nHost: b.test\r\nProxy-Authorization: own\r\n{body}"
    send(first + "GET http://b.test/ HTTP/1.1\r\n\r\n", "a.test").shutdown(socket.SHUT_WR)
    framing, content = body.split("\r\n\r\n", 1)
    with server.accept()[0] as far:
        assert read_all(far).decode() == (
            f"POST http://a.test/x HTTP/1.1\r\nHost: a.test\r\n{framing}\r\n"
            f"Proxy-Authorization: Basic bWU6cEBzcw==\r\nConnection: close\r\n\r\n{content}"
        )


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (b"HTTP/1.0 200 OK\r\n\r\nSSH-2.0", b"established\r\n\r\nSSH-2.0"),
        (b"HTTP/1.0 407 Log in\r\n\r\n", b"answered 'HTTP/1.0 407 Log in'\n"),
    ],
)
def test_a_tunnel_through_the_users_proxy(server, send, monkeypatch, answer, expected):
    monkeypatch.setenv("https_proxy", address_of(server))
    client = send("CONNECT a.test:22 HTTP/1.1\r\n\r\n", "a.test")
    with server.accept()[0] as far:
        assert far.recv(1024).startswith(b"CONNECT a.test:22 HTTP/1.1\r\n")
        far.sendall(answer)
    assert read_all(client).endswith(expected)


@pytest.mark.parametrize("interim", [b"", b"HTTP/1.1 100 Continue\r\n\r\n"])
@pytest.mark.parametrize("header", [b"", b"connection: Keep-Alive\r\n"])
def test_an_answer_says_that_the_connection_ends(server, send, interim, header):
    client = send(f"GET http://{address_of(server)}/ HTTP/1.1\r\n\r\n", address_of(server))
    with server.accept()[0] as far:
        far.recv(1024)
        far.sendall(interim + b"HTTP/1.1 200 OK\r\n" + header + b"A: b\r\n\r\nConnection: body\n")
    assert read_all(client) == (
        interim + b"HTTP/1.1 200 OK\r\nA: b\r\nConnection: close\r\n\r\nConnection: body\n"
    )


def test_a_denied_name_is_not_even_looked_up(send, denied, monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")
    assert read_all(send("CONNECT b.test:443 HTTP/1.1\r\n\r\n", "a.test")).startswith(
        b"HTTP/1.1 403"
    )
    assert denied == [hosts.Address("b.test", 443)]


def test_an_allowed_name_cannot_lead_to_this_machine(server, send, monkeypatch):
    found = [(socket.AF_INET, socket.SOCK_STREAM, 0, "", server.getsockname())]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    answer = read_all(send("CONNECT x.a.test:443 HTTP/1.1\r\n\r\n", "*.a.test"))
    assert answer.startswith(b"HTTP/1.1 403")


@pytest.mark.parametrize(
    ("no_proxy", "exempt"),
    [("", False), ("*", True), ("x.test, .a.test", True), ("a.test", True), ("ba.test", False)],
)
def test_no_proxy(monkeypatch, no_proxy, exempt):
    monkeypatch.setenv("all_proxy", "http://proxy.test:3128")
    monkeypatch.setenv("no_proxy", no_proxy)
    assert (outbound.upstream_for(hosts.parse("b.a.test:443"), tunnel=True) is None) is exempt


def test_a_proxy_of_another_kind_is_not_bypassed(monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://proxy.test:1080")
    with pytest.raises(OSError, match="starts with http://"):
        outbound.upstream_for(hosts.parse("a.test:443"), tunnel=True)


@pytest.mark.parametrize(
    "head",
    [
        "",
        "GET / HTTP/1.1",
        "GET http://a.test@b.test/ HTTP/1.1",
        "CONNECT *.a.test:443 HTTP/1.1",
        "GET http://a.test/ HTTP/1.1\r\nA: b\rHost: b.test",
        "GET http://a.test/ HTTP/1.1\r\nContent-Length : 5",
        "GET http://a.test/ HTTP/1.1\r\nContent-Length: 5\r\nContent-Length: 0",
        "GET http://a.test/ HTTP/1.1\r\nContent-Length: 5\r\nTransfer-Encoding: chunked",
        pytest.param("GET http://a.test/ HTTP/1.1\r\nA: " + "b" * 70_000, id="too long"),
    ],
)
def test_a_request_that_could_be_read_two_ways_is_refused(head):
    assert read_request(io.BytesIO(f"{head}\r\n\r\n".encode())) is None
