"""What a kubelet would do with a pod of the API server's, in namespaces of this machine."""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from .cluster import DEPLOY, REPOSITORY, wait_for

IMAGE_ROOT = os.environ.get("IMAGE_ROOT")
CONTAINERFILE = (DEPLOY / "Containerfile").read_text()
IMAGE_VARIABLES = dict(
    pair.split("=") for pair in re.search(r"^ENV (.*)", CONTAINERFILE, re.MULTILINE)[1].split()
)
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
NO_POWERS = ("setpriv", "--no-new-privs", "--inh-caps=-all", "--ambient-caps=-all")


class Pod:
    """Its folder stands for its volumes, so they outlast each of its containers."""

    def __init__(self, cluster, manifest, folder, edit_config):
        self.name, self._spec = manifest["metadata"]["name"], manifest["spec"]
        [self._container] = self._spec["containers"]
        self._cluster, self._folder, self._edit_config = cluster, folder, edit_config
        self._process = None
        self.security = dict(self._container["securityContext"])
        self.environment = IMAGE_VARIABLES | self._variables(manifest)
        (folder / "root").mkdir(parents=True)
        volumes = {it["name"]: self._volume(it) for it in self._spec["volumes"]}
        self._mounts = [
            (str(volumes[it["name"]]), it["mountPath"], it.get("readOnly", False))
            for it in self._container["volumeMounts"]
        ]
        self.home = volumes["home"]
        self.state = self.home / ".local/state/groundcrew"

    def start(self):
        user = self._spec["securityContext"]
        links, mounts = self._image(user["runAsUser"])
        spec = {
            "root": str(self._folder / "root"),
            "links": links,
            "mounts": [("/dev", "/dev", False), ("/sys", "/sys", True), *self._mounts, *mounts],
            "masked": [] if self.security.get("procMount") == "Unmasked" else ["proc/sys"],
            "readOnlyRoot": self.security["readOnlyRootFilesystem"],
            "hostname": self._spec["hostname"],
            "environment": self.environment,
            "argv": [*NO_POWERS, "--bounding-set=-all", *self._container["command"]],
        }
        (self._folder / "spec.json").write_text(json.dumps(spec))
        ids = (f"--map-user={user['runAsUser']}", f"--map-group={user['runAsGroup']}")
        namespaces = ("--user", "--pid", "--mount", "--uts", "--ipc", "--keep-caps", "--kill-child")
        runtime = (
            sys.executable,
            Path(__file__).with_name("runtime.py"),
            self._folder / "spec.json",
        )
        with (self._folder / "log").open("w") as log:
            argv = ["unshare", *ids, *namespaces, *runtime]
            self._process = psutil.Popen(argv, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def _init(self):
        [first] = wait_for("its first process", self._process.children)
        return first

    @property
    def log(self):
        return (self._folder / "log").read_text()

    def execute(self, *argv):
        """As `kubectl exec` does."""
        namespaces = ("--user", "--preserve-credentials", "--mount", "--pid", "--uts", "--ipc")
        enter = ["nsenter", f"--target={self._init.pid}", *namespaces, "--wd", *NO_POWERS]
        return subprocess.run([*enter, *argv], env=self.environment, capture_output=True, text=True)

    def project_again(self):
        """As a kubelet does under a running container, when a secret has changed."""
        for volume in self._spec["volumes"]:
            self._volume(volume)

    def probe(self, *more, kind="livenessProbe"):
        return self.execute(*self._container[kind]["exec"]["command"], *more)

    def stop(self, number):
        """Only its first process is signalled. The kernel kills the rest when that has gone."""
        self._init.send_signal(number)
        return self.wait()

    def wait(self):
        return self._process.wait(self._spec["terminationGracePeriodSeconds"])

    def close(self):
        if self._process:
            if self._process.is_running() and self._process.children():
                self.stop(signal.SIGKILL)
            print(f"--- {self.name}\n{self.log}")

    def _variables(self, manifest):
        own = "" if IMAGE_ROOT else f"{sys.prefix}/bin:"
        found = {"PATH": own + SYSTEM_PATH}
        for source in self._container["envFrom"]:
            found |= self._secret(source["secretRef"]["name"])
        for variable in self._container["env"]:
            if reference := variable.get("valueFrom"):
                section, key = reference["fieldRef"]["fieldPath"].split(".")
                found[variable["name"]] = manifest[section][key]
            else:
                found[variable["name"]] = variable["value"]
        return found

    def _secret(self, name):
        data = self._cluster.get("secret", name)["data"]
        return {key: base64.b64decode(value).decode() for key, value in data.items()}

    def _volume(self, volume):
        folder = self._folder / volume["name"]
        folder.mkdir(exist_ok=True)
        folder.chmod(0o2775)  # as `fsGroup` leaves it
        if secret := volume.get("secret"):
            _project(folder, self._secret(secret["secretName"]), secret["defaultMode"])
        elif projected := volume.get("projected"):
            _project(folder, dict(self._items(projected["sources"])), projected["defaultMode"])
        return folder

    def _items(self, sources):
        for source in sources:
            [(kind, wanted)] = source.items()
            if kind == "secret":
                data = self._secret(wanted["name"])
            else:
                data = self._edit_config(self._cluster.get(kind, wanted["name"])["data"])
            yield from ((item["path"], data[item["key"]]) for item in wanted["items"])

    def _image(self, uid):
        names = ("usr", "etc", "opt", "bin", "sbin", "lib", "lib64")
        tops = [path for name in names if (path := Path(IMAGE_ROOT or "/", name)).exists()]
        links = {top.name: os.readlink(top) for top in tops if top.is_symlink()}
        mounts = [(str(top), f"/{top.name}", True) for top in tops if not top.is_symlink()]
        if not IMAGE_ROOT:
            passwd = Path(shutil.copy("/etc/passwd", self._folder))
            with passwd.open("a") as file:
                file.write(f"crew:x:{uid}:{uid}::{IMAGE_VARIABLES['HOME']}:/bin/sh\n")
            ours = (str(REPOSITORY), sys.prefix, sys.base_prefix)
            mounts += [(str(passwd), "/etc/passwd", True), *((it, it, True) for it in ours)]
        return links, mounts


def _project(folder, files, mode):
    """A kubelet keeps them in a dated folder behind two links, and deletes the one before."""
    outdated = list(folder.glob("..dated*"))
    dated = Path(tempfile.mkdtemp(prefix="..dated", dir=folder))
    for path, text in files.items():
        (dated / path).parent.mkdir(exist_ok=True)
        (dated / path).write_text(text)
        (dated / path).chmod(mode)
    (folder / "..data_tmp").symlink_to(dated.name)
    (folder / "..data_tmp").rename(folder / "..data")
    for name in os.listdir(dated):
        with suppress(FileExistsError):
            (folder / name).symlink_to(f"..data/{name}")
    for old in outdated:
        shutil.rmtree(old)
