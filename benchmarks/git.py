"""Git inside the sandbox: a large fetch against the same one outside, and a commit's way out."""

import statistics
import subprocess
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.timing import Bench, seconds
from benchmarks.world import OBEDIENT_AGENT, World, wait_until

# With its two trees, each commit adds 11 objects.
COMMITS, FILES_IN_EACH = 5000, 8
# No sandbox has it, so only the supervisor can make the confined fetch.
LOGIN = "Bearer benchmark"


def large_fetch(bench: Bench) -> None:
    with World(bench.crew, confined=True, agent=OBEDIENT_AGENT) as world:
        _make_history(world, world.root / "large")
        with _serving(world.root / "large") as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"127.0.0.1:{server.server_port}"
            world.settings["sandbox"] = {"network": [address]}
            rounds = [_fetch_both_ways(world, address) for _ in range(min(bench.rounds, 5))]
            server.shutdown()
        clone_bytes = sum(f.stat().st_size for f in (world.root / "dev/alpha/.git").rglob("*"))
    plain, confined = map(statistics.median, zip(*rounds, strict=True))
    figure = f"{confined / plain:.1f} times: {confined:.2f} s against {plain:.2f} s"
    bench.note("confined: fetch 55,000 objects, against unconfined", figure, "2 times")
    bench.note("the user's git folder after that", f"{clone_bytes / 1e6:.1f} MB")


def commit_to_clone(bench: Bench) -> None:
    with World(bench.crew, confined=True, agent=OBEDIENT_AGENT) as world:
        world.dispatch(1)
        branch = world.root / "dev/alpha/.git/refs/heads/crew/bench-t-1"

        def commit() -> None:
            before = branch.read_text()
            world.inside("(cd alpha && date +%N > new && git add new && git commit -qm new)")
            wait_until(lambda: branch.read_text() != before)

        bench.repeat("confined: a commit, until it is in the clone", None, commit)


def _fetch_both_ways(world: World, address: str) -> tuple[float, float]:
    """Each into a repository that has none of it yet. The supervisor relays the confined one."""
    fetch = ["fetch", "-q", "large"]
    plain = str(world.root / "plain")
    world.run("rm", "-rf", plain)
    world.run("git", "clone", "-q", str(world.root / "dev/alpha"), plain)
    for clone in (plain, str(world.root / "dev/alpha")):
        world.run("git", "-C", clone, "config", "remote.large.url", f"http://{address}/")
        world.run(
            "git", "-C", clone, "config", "remote.large.fetch", "main:refs/remotes/large/main"
        )
        world.run("git", "-C", clone, "config", "http.extraHeader", f"Authorization: {LOGIN}")
    world.save()
    world.crew("start", "bench:T-1")
    wait_until((world.workspaces / "bench-t-1/up").exists)
    times = (
        seconds(partial(world.run, "git", "-C", plain, *fetch)),
        seconds(partial(world.inside, " ".join(["git", "-C", "alpha", *fetch]))),
    )
    world.crew("cleanup", "bench:T-1", "--force")
    return times


def _make_history(world: World, folder: Path) -> None:
    def commit(number: int) -> str:
        texts = (f"{number} {file}\n" * 20 for file in range(FILES_IN_EACH))
        files = (
            f"M 644 inline part{number % 50}/file{file}\ndata {len(text)}\n{text}"
            for file, text in enumerate(texts)
        )
        head = f"commit refs/heads/main\ncommitter bench <b@example.com> {number} +0000\ndata 0\n"
        return head + "".join(files)

    world.run("git", "init", "-q", "--bare", "-b", "main", str(folder))
    stream = "".join(map(commit, range(COMMITS))).encode()
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)
    world.run("git", "-C", str(folder), "gc", "-q")


def _serving(folder: Path) -> ThreadingHTTPServer:
    """Git's smart HTTP, in version 2 of its protocol."""

    class UploadPack(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self._answer("advertisement", b"", "--advertise-refs")

        def do_POST(self) -> None:
            self._answer("result", self.rfile.read(int(self.headers["Content-Length"])))

        def _answer(self, kind: str, request: bytes, *options: str) -> None:
            if self.headers["Authorization"] != LOGIN:
                self.send_error(403)
                return
            self.send_response(200)
            self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
            self.end_headers()
            serve = ["env", "GIT_PROTOCOL=version=2", "git", "upload-pack", "--stateless-rpc"]
            subprocess.run(
                [*serve, *options, folder], input=request, stdout=self.connection.fileno()
            )

        def log_message(self, *_: object) -> None:
            pass

    return ThreadingHTTPServer(("127.0.0.1", 0), UploadPack)


CASES = (large_fetch, commit_to_clone)
