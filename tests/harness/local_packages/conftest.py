"""Apps that install, with the real uv and npm, from packages built and published by the test.

Each app needs `middle`, which needs `leaf`; every build of a package prints a mark of its own.
"""

import base64
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pytest


def build_wheel(folder, name, version, mark, needs=(), extras=()):
    module = name.lower().replace("-", "_")
    info = f"{module}-{version}.dist-info"
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    metadata += [f"Provides-Extra: {extra}" for extra in extras]
    metadata += [f"Requires-Dist: {need}" for need in needs]
    folder.mkdir(exist_ok=True)
    path = folder / f"{module}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{module}.py", f"MARK = {mark!r}\n")
        wheel.writestr(f"{info}/METADATA", "\n".join(metadata) + "\n")
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", "".join(f"{n},,\n" for n in wheel.namelist()))
    return path


def build_tarball(folder, name, version, mark, needs=None):
    manifest = {"name": name, "version": version, "dependencies": needs or {}}
    marks = "".join(f", ...require({json.dumps(need)})" for need in needs or ())
    files = {
        "package.json": json.dumps(manifest),
        "index.js": f"module.exports = [{json.dumps(mark)}{marks}]",
    }
    folder.mkdir(exist_ok=True)
    path = folder / f"{name.lstrip('@').replace('/', '-')}-{version}.tgz"
    with tarfile.open(path, "w:gz") as tarball:
        for file, text in files.items():
            member = tarfile.TarInfo(f"package/{file}")
            member.size = len(text)
            tarball.addfile(member, io.BytesIO(text.encode()))
    return path


class Registry(BaseHTTPRequestHandler):
    """As much of npm's registry as an install reads, over a folder of tarballs."""

    def do_GET(self):
        name = unquote(self.path[1:])
        if name.endswith(".tgz"):
            body = (self.server.folder / Path(name).name).read_bytes()
        else:
            versions = {m["version"]: m for m in self.manifests() if m["name"] == name}
            if not versions:
                return self.send_error(404)
            tags = {"latest": max(versions)}
            body = json.dumps({"name": name, "dist-tags": tags, "versions": versions}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        return self.wfile.write(body)

    def manifests(self):
        for path in self.server.folder.glob("*.tgz"):
            with tarfile.open(path) as tarball:
                manifest = json.load(tarball.extractfile("package/package.json"))
            digest = base64.b64encode(hashlib.sha512(path.read_bytes()).digest()).decode()
            url = f"http://{self.headers['Host']}/{manifest['name']}/-/{path.name}"
            yield manifest | {"dist": {"tarball": url, "integrity": f"sha512-{digest}"}}

    def log_message(self, *_):
        pass


class App:
    wheel = staticmethod(build_wheel)
    tarball = staticmethod(build_tarball)

    def __init__(self, root):
        self.folder = root / "my äpp"
        self.built = root / "built"
        self.published = root / "published"
        for folder in (self.folder, self.built, self.published, root / "home"):
            folder.mkdir()
        self.env = {
            "HOME": str(root / "home"),
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONDONTWRITEBYTECODE": "1",
            "UV_DEFAULT_INDEX": (root / "home").as_uri(),
            "UV_FIND_LINKS": str(self.published),
            "UV_OFFLINE": "1",
            "UV_PYTHON": sys.executable,
            "npm_config_audit": "false",
            "npm_config_globalconfig": str(root / "home" / "global-npmrc"),
            "npm_config_offline": "true",
            "npm_config_update_notifier": "false",
        }

    def __truediv__(self, name):
        return self.folder / name

    def run(self, *command, status=0, cwd="."):
        done = subprocess.run(
            command, cwd=self / cwd, env=self.env, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr if status else done.stdout

    def local_packages(self, *arguments, **options):
        return self.run(
            sys.executable, "-m", "crewspec.cli", "local-packages", *arguments, **options
        )

    def files(self):
        """Everything in the app but what is installed."""
        return {
            str(path.relative_to(self.folder)): path.is_file() and path.read_bytes()
            for path in self.folder.rglob("*")
            if not {".venv", "node_modules", ".git"} & set(path.relative_to(self.folder).parts)
        }

    def move_to_an_image(self, *names):
        """Go on in a copy of these files, with the original folder and every cache gone."""
        image = self.folder.with_name("image")
        image.mkdir()
        self.run("cp", "-r", *names, image)
        for folder in (self.folder, self.built, *Path(self.env["HOME"]).glob(".*/")):
            shutil.rmtree(folder)
        self.folder = image

    def python_mark(self, module):
        code = f"import {module}; print({module}.MARK)"
        return self.run(self / ".venv/bin/python", "-c", code).strip()

    def node_marks(self, name, cwd="."):
        """The mark of a package, and then the marks of those that it loads."""
        return self.run("node", "-p", f"require('{name}').join(' ')", cwd=cwd).split()


@pytest.fixture
def app(tmp_path):
    return App(tmp_path)


@pytest.fixture
def uv_app(app):
    needs = ["speedup; extra == 'fast'"]
    app.wheel(app.published, "leaf", "1.0", "published", needs, extras=["fast"])
    app.wheel(app.published, "speedup", "1.0", "published")
    app.wheel(app.published, "middle", "1.0", "published", ["leaf>=1,<2"])
    (app / "pyproject.toml").write_text(
        '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.11"\n'
        'dependencies = ["middle"]\n'
    )
    return app


@pytest.fixture
def npm_app(app):
    assert shutil.which("npm"), "these tests need npm"
    app.tarball(app.published, "@acme/leaf", "1.0.0", "published")
    app.tarball(app.published, "middle", "1.0.0", "middle", {"@acme/leaf": "^1.0.0"})
    manifest = {"name": "app", "dependencies": {"middle": "^1.0.0"}}
    (app / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        server.folder = app.published
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        app.env["npm_config_registry"] = f"http://127.0.0.1:{server.server_port}/"
        del app.env["npm_config_offline"]
        yield app
        server.shutdown()
