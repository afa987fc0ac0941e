"""A real model behind llama.cpp's server. `make test-model` fetches both, and names the file."""

import os
import re
import socket
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest

MODEL = os.environ.get("CREWSPEC_REAL_MODEL")
KEY = "a-key-for-loopback"
START_SECONDS = 120

collect_ignore_glob = [] if MODEL else ["*"]


class Server:
    key = KEY

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def agent(self, parameters=(), **settings):
        return {
            "driver": "http",
            "url": f"http://127.0.0.1:{self.port}/v1",
            "api-key": "${MODEL_KEY}",
            "environment": {"MODEL_KEY": KEY},
            "parameters": {"max_tokens": 8, "temperature": 0, **dict(parameters)},
            "price": {"input": 1, "output": 10},
            **settings,
        }

    def tokens_written(self):
        """By the server's own count, since it started."""
        return int(re.search(r"^llamacpp:tokens_predicted_total (\d+)", self._metrics(), re.M)[1])

    def is_ready(self):
        try:
            return "llamacpp:" in self._metrics()
        except ConnectionError:
            return False

    def _metrics(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=START_SECONDS)
        try:
            connection.request("GET", "/metrics", headers={"Authorization": f"Bearer {KEY}"})
            return connection.getresponse().read().decode()
        finally:
            connection.close()


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    server, home = Server(), tmp_path_factory.mktemp("llama")
    command = [
        *["llama-server", "--model", MODEL, "--host", "127.0.0.1", "--port", str(server.port)],
        *["--api-key", KEY, "--metrics", "--threads", "1", "--parallel", "1", "--ctx-size", "2048"],
        *["--jinja", "--chat-template-file", Path(__file__).with_name("chat_template.jinja")],
    ]
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not server.is_ready():
                if process.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"llama-server did not start:\n{(home / 'log').read_text()}")
                time.sleep(0.1)
            yield server
        finally:
            process.kill()
