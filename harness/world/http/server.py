"""An HTTP server on loopback that follows a script, and remembers what it was asked."""

import contextlib
import socket
import socketserver
import threading
from http import HTTPStatus

from .messages import Message, as_text, headers_in
from .script import Answer, Script

LONGEST_LINE = 1 << 16
MOST_READ = 128 << 20
PHRASES = {status.value: status.phrase for status in HTTPStatus}


class _Handler(socketserver.StreamRequestHandler):
    server: "LoopbackServer"
    timeout = 5

    def handle(self) -> None:
        from http.client import HTTPException, parse_headers  # slow to import

        requests, number = self.server.requests, self.server.numbers.pop(self.request)
        with contextlib.suppress(OSError, ValueError, HTTPException):  # it gave up, or is not HTTP
            if not (line := self.rfile.readline(LONGEST_LINE).decode(errors="replace").strip()):
                return
            requests[number] = line
            request = Message(line.partition(" HTTP/")[0], headers_in(parse_headers(self.rfile)))
            try:
                request.body = as_text(self._body(request))
            finally:  # one that broke off was still made
                answer = self.server.take(request)
            if not self.server.closing.wait(answer.delay) and not answer.hangs_up:
                self._send(answer, is_head=line.startswith("HEAD "))

    def _body(self, request: Message) -> bytes:
        if (request.header("Expect") or "").lower() == "100-continue":
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        if "chunked" not in (request.header("Transfer-Encoding") or "").lower():
            return self._read(int(request.header("Content-Length") or 0), MOST_READ)
        body = bytearray()
        while size := int(self.rfile.readline(LONGEST_LINE).partition(b";")[0], 16):
            body += self._read(size, MOST_READ - len(body))
            self.rfile.readline(LONGEST_LINE)
        while self.rfile.readline(LONGEST_LINE).strip():
            pass
        return bytes(body)

    def _read(self, size: int, most: int) -> bytes:
        if not 0 <= size <= most:
            raise ValueError(size)
        return self.rfile.read(size)

    def _send(self, answer: Answer, is_head: bool) -> None:
        message = answer.message
        body = message.body.encode(errors="surrogateescape")
        ours = [("Content-Length", str(len(body))), ("Connection", "close")]
        headers = [*message.with_a_type(), *(h for h in ours if message.header(h[0]) is None)]
        lines = [f"HTTP/1.1 {answer.status} {PHRASES.get(answer.status, '')}"]
        head = "\r\n".join([*lines, *(f"{name}: {value}" for name, value in headers), "", ""])
        self.wfile.write(head.encode(errors="surrogateescape") + (b"" if is_head else body))


class LoopbackServer(socketserver.ThreadingTCPServer):
    """With no script, it answers everything with its `status`."""

    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, status: HTTPStatus = HTTPStatus.OK) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.status = status
        #: One for each connection: its request line, such as `GET / HTTP/1.1`, if it sent one.
        self.requests: list[str] = []
        #: The place in that list of each connection that is yet to be read.
        self.numbers: dict[object, int] = {}
        self.script = Script()
        #: Those that were HTTP, and those of them for which its script had no answer.
        self.received: list[Message] = []
        self.unforeseen: list[Message] = []
        self.port: int = self.socket.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self.closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def take(self, request: Message) -> Answer:
        answer = self.script.answer_to(request)
        status = HTTPStatus.NOT_IMPLEMENTED if self.script.patterns else self.status
        if not answer and self.script.patterns:
            self.unforeseen.append(request)
        self.received.append(request)
        return answer or Answer(status, Message(status.phrase, body=status.phrase))

    def verify_request(self, request: object, client_address: object) -> bool:
        """To connect is to reach the server, even with nothing to say, or in another protocol."""
        if not self.closing.is_set():
            self.numbers[request] = len(self.requests)
            self.requests.append("a connection, with no request")
        return not self.closing.is_set()

    def _serve(self) -> None:
        # serve_forever() would poll, and take up to one interval to stop.
        while not self.closing.is_set():
            self.handle_request()

    def close(self) -> None:
        self.closing.set()
        socket.create_connection(("127.0.0.1", self.port)).close()
        self._thread.join()
        self.server_close()
