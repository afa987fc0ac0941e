"""A large download from inside the sandbox, against the same download from outside."""

import socketserver
import statistics
import threading
from functools import partial

from benchmarks.timing import Bench, seconds
from benchmarks.world import OBEDIENT_AGENT, World

BLOCK = bytes(1_000_000)
BLOCKS = 1000


class _Gigabyte(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n" % (BLOCKS * len(BLOCK)))
        for _ in range(BLOCKS):
            self.wfile.write(BLOCK)


def proxy_download(bench: Bench) -> None:
    with (
        socketserver.TCPServer(("127.0.0.1", 0), _Gigabyte) as server,
        World(bench.crew, confined=True, agent=OBEDIENT_AGENT) as world,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.socket.getsockname()[1]}"
        world.settings["sandbox"] = {"network": [address]}
        world.save()
        world.dispatch(1)
        curl = ["curl", "--fail", "--silent", "--output", "/dev/null", f"http://{address}/"]
        # As a tunnel, which is how HTTPS goes.
        tunnelled = partial(world.inside, " ".join([*curl, "--proxytunnel"]))
        rounds = [
            (seconds(partial(world.run, *curl)), seconds(tunnelled)) for _ in range(bench.rounds)
        ]
        helpers = sum(process.memory_info().rss for process in world.session_processes())
        server.shutdown()
    direct, proxied = map(statistics.median, zip(*rounds, strict=True))
    figure = f"{proxied:.2f} s; direct {direct:.2f} s"
    bench.note("1 GB from loopback, through the proxy", figure)
    bench.note("confined: memory beside the agent after that", f"{helpers / 1e6:.1f} MB", "25 MB")


CASES = (proxy_download,)
