"""A server on loopback that counts what is downloaded. It is both a proxy and a registry."""

import socket
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class Traffic(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, registry: Path) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(registry)))
        self.address = f"127.0.0.1:{self.server_port}"
        self.sizes: list[int] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def take(self) -> int:
        """The bytes since it was last asked."""
        sizes, self.sizes = self.sizes, []
        return sum(sizes)


class _Handler(SimpleHTTPRequestHandler):
    server: Traffic

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.server.sizes.append(outputfile.write(source.read()))

    def do_CONNECT(self) -> None:
        host, _, port = self.path.rpartition(":")
        with suppress(OSError), socket.create_connection((host, int(port))) as index:
            self.send_response(200)
            self.end_headers()
            threading.Thread(target=self._send_on, args=(index,), daemon=True).start()
            while data := index.recv(1 << 16):
                self.server.sizes.append(len(data))
                self.connection.sendall(data)

    def _send_on(self, index: socket.socket) -> None:
        with suppress(OSError):
            while data := self.connection.recv(1 << 16):
                index.sendall(data)
            index.shutdown(socket.SHUT_RDWR)

    def log_message(self, *_: Any) -> None:
        pass
