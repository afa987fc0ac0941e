"""Gives one sandbox its way out: the proxy, served by threads of this process.

A sandbox on Linux has a network of its own with nothing in it. Its first program opens the proxy's
port there and hands the socket out, so no relay has to run inside.
"""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self

from groundcrew.sandbox import inside
from groundcrew.sandbox.network import listening
from groundcrew.sandbox.network.hosts import Address, Network
from groundcrew.sandbox.network.proxy import Proxy
from groundcrew.sandbox.policy import Policy
from groundcrew.sandbox.runners import runner

# Of the sandbox's own network. It is above the range from which Linux picks ports by itself.
PROXY_PORT = 61080
# Each takes four descriptors, of the 1,024 that a process usually may have.
MAX_CONNECTIONS = 200

_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")
# Java ignores those. Its own variable would make every Java program print a notice.
_JAVA_VARIABLES = ("MAVEN_OPTS", "GRADLE_OPTS")
_JAVA_OPTIONS = (
    "-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort={port} -Dhttp.nonProxyHosts=",
    "-Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort={port}",
    "-Daether.connector.http.useSystemProperties=true",
)


class Gateway:
    def __init__(
        self,
        network: Network,
        on_denied: Callable[[Address], None],
        on_started: Callable[[int], None] | None = None,
    ) -> None:
        """`on_started` gets a descriptor of its mount namespace, before its program runs."""
        connect_inside = self._connect_inside if runner.HAS_NAMESPACES else None
        self._proxy = Proxy(network.allows, on_denied, connect_inside)
        self._ports = [port for port in network.loopback_ports() if port != PROXY_PORT]
        self._on_started = on_started
        self._ours, self._theirs = socket.socketpair()
        self._listener = None if runner.HAS_NAMESPACES else socket.create_server(("127.0.0.1", 0))
        self._port = self._listener.getsockname()[1] if self._listener else PROXY_PORT
        self._network = -1
        self._thread = threading.Thread(target=self._serve, daemon=True)

    @property
    def pass_fds(self) -> list[int]:
        return [self._theirs.fileno()] if runner.HAS_NAMESPACES else []

    def command(self, policy: Policy, terminal: str | None = None) -> list[str]:
        ports = [self._port, *self._ports]
        handover = ",".join(map(str, [*self.pass_fds, *ports])) if self.pass_fds else ""
        enter = [*inside.command("enter"), handover, policy.cwd_identity]
        return [*runner.command(policy, ports, terminal), *enter]

    def environment(self, others: dict[str, str]) -> dict[str, str]:
        kept = {k: v for k, v in others.items() if k.lower() not in (*_VARIABLES, "no_proxy")}
        names = (*_VARIABLES, *map(str.upper, _VARIABLES), "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY")
        url = f"http://127.0.0.1:{self._port}"
        java = " ".join(_JAVA_OPTIONS).format(port=self._port)
        options = {name: f"{kept.get(name, '')} {java}".lstrip() for name in _JAVA_VARIABLES}
        return kept | dict.fromkeys(names, url) | options | {"NODE_USE_ENV_PROXY": "1"}

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ours.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._ours.close()
        self._theirs.close()

    def _serve(self) -> None:
        with ExitStack() as stack, suppress(OSError):
            listeners = [self._listener] if self._listener else self._take_over(stack)
            handlers: dict[socket.socket, listening.Handler] = {
                stack.enter_context(listener): self._proxy.serve_port if n else self._proxy.serve
                for n, listener in enumerate(listeners)
            }
            listening.serve(handlers, until=self._ours, limit=MAX_CONNECTIONS)

    def _take_over(self, stack: ExitStack) -> list[socket.socket]:
        _, descriptors, _, _ = socket.recv_fds(self._ours, 1, 3 + len(self._ports))
        if not descriptors:
            return []
        for descriptor in descriptors:
            os.set_inheritable(descriptor, False)
        mounts, self._network, *listeners = descriptors
        stack.callback(os.close, mounts)
        stack.callback(os.close, self._network)
        if self._on_started:
            with suppress(OSError):  # a full disk must not leave it waiting for ever
                self._on_started(mounts)
        self._ours.sendall(b"!")
        return [socket.socket(fileno=descriptor) for descriptor in listeners]

    def _connect_inside(self, address: Address) -> socket.socket:
        from groundcrew.sandbox.runners import namespaces

        return namespaces.connect_in(self._network, address.port or 0)
