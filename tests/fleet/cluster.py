"""Kubernetes' real control plane on loopback. It has no node, so its pods stay pending."""

import json
import os
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from crewspec.fakes.trackers.base import TOKEN

REPOSITORY = Path(__file__).parents[2]
DEPLOY = REPOSITORY / "deploy"
NAMESPACE = "groundcrew"
MODEL_KEY = "key-of-the-model"
CONTROLLERS = "statefulset-controller,serviceaccount-controller"


def wait_for(what, look, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(0.2)
    return found


def _free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in taken]


class Cluster(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder, self._programs = folder, Path(os.environ["KUBERNETES_BIN"])
        self._kubeconfig = folder / "kubeconfig"
        # Nothing of the user's, so that no cluster of theirs can be reached.
        self._environment = {"HOME": str(folder), "KUBECONFIG": str(self._kubeconfig)}

    def deploy(self):
        self._start_control_plane()
        strictly = ("apply", "--validate=strict")
        self.warnings = self.kubectl(*strictly, "-f", DEPLOY / "namespace.yaml").stderr
        for name, literal in (
            ("crew-tracker", f"secrets.env=GITHUB_TOKEN={TOKEN}"),
            ("crew-model", f"ANTHROPIC_API_KEY={MODEL_KEY}"),
        ):
            self.kubectl("create", "secret", "generic", name, f"--from-literal={literal}")
        self.warnings += self.kubectl(*strictly, "-k", DEPLOY).stderr
        replicas = self.get("statefulset", "crew")["spec"]["replicas"]
        wait_for("the controller's pods", lambda: len(self.pods()) == replicas)

    def pods(self):
        return self.get("pods")["items"]

    def get(self, *what):
        return json.loads(self.kubectl("get", *what, "--output=json").stdout)

    def kubectl(self, *arguments, stdin=None, check=True):
        done = subprocess.run(
            [self._programs / "kubectl", f"--namespace={NAMESPACE}", *arguments],
            env=self._environment,
            input=stdin and json.dumps(stdin),
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def _start_control_plane(self):
        client, peer, port = _free_ports(3)
        etcd, peers, token = (
            f"http://127.0.0.1:{client}",
            f"http://127.0.0.1:{peer}",
            secrets.token_hex(),
        )
        (self._folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", self._folder / "signing.key"], check=True)
        self._write_kubeconfig(port, token)
        self._start(
            "etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        )
        self._start(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            f"--secure-port={port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certificates",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--allow-privileged=false",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--service-account-issuer=https://issuer.invalid",
            "--service-account-key-file=signing.key",
            "--service-account-signing-key-file=signing.key",
        )
        wait_for(
            f"the API server; its log is in {self._folder}",
            lambda: self.kubectl("get", "--raw=/readyz", check=False).stdout == "ok",
        )
        self._start(
            "kube-controller-manager",
            f"--kubeconfig={self._kubeconfig}",
            f"--controllers={CONTROLLERS}",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def _write_kubeconfig(self, port, token):
        server = {
            "server": f"https://127.0.0.1:{port}",
            "certificate-authority": str(self._folder / "certificates/apiserver.crt"),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self._kubeconfig.write_text(json.dumps(config))

    def _start(self, program, *flags):
        log = self.enter_context((self._folder / f"{program}.log").open("w"))
        argv = [self._programs / program, *flags]
        process = self.enter_context(
            subprocess.Popen(argv, cwd=self._folder, env=self._environment, stdout=log, stderr=log)
        )
        self.callback(process.kill)
