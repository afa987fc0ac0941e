"""An HTTP server on loopback that answers everything alike and remembers what it was asked."""

import socket
import socketserver
import threading
from http import HTTPStatus


class _Handler(socketserver.StreamRequestHandler):
    server: "LoopbackServer"
    timeout = 5

    def handle(self) -> None:
        requests, number = self.server.requests, self.server.numbers.pop(self.request)
        request = self.rfile.readline().decode(errors="replace").strip()
        if not request:
            return
        requests[number] = request
        while self.rfile.readline().strip():
            pass
        status = self.server.status
        head = f"HTTP/1.0 {status.value} {status.phrase}\r\nContent-Length: {len(status.phrase)}"
        self.wfile.write(f"{head}\r\n\r\n{status.phrase}".encode())


class LoopbackServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, status: HTTPStatus = HTTPStatus.OK) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status = status
        #: One for each connection: its request line, such as `GET / HTTP/1.1`, if it sent one.
        self.requests: list[str] = []
        #: The place in that list of each connection that is yet to be read.
        self.numbers: dict[object, int] = {}
        self.port: int = self.socket.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self._closing = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def verify_request(self, request: object, client_address: object) -> bool:
        """To connect is to reach the server, even with nothing to say, or in another protocol."""
        if not self._closing:
            self.numbers[request] = len(self.requests)
            self.requests.append("a connection, with no request")
        return not self._closing

    def _serve(self) -> None:
        # serve_forever() would poll, and take up to one interval to stop.
        while not self._closing:
            self.handle_request()

    def close(self) -> None:
        self._closing = True
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._thread.join()
        self.server_close()
