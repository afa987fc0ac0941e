"""The real Gitea on loopback, under a sub-path, with nothing turned on that calls out."""

import base64
import os
import re
import secrets
import shutil
import subprocess

import urllib3
from crewspec.world.polling import Expect
from crewspec.world.ports import free_port, is_open

ADMIN, PASSWORD = "root-user", secrets.token_hex(8)
SETTINGS = """\
RUN_MODE = prod
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/git/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/git/
USE_SUB_URL_PATH = true
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[log]
LEVEL = Warn
logger.access.MODE = requests
logger.router.MODE =
ACCESS_LOG_TEMPLATE = {{{{.Ctx.Req.UserAgent}}}} {{{{.Ctx.Req.Method}}}} {{{{.Ctx.Req.URL}}}}
[log.requests]
MODE = file
LEVEL = Info
FILE_NAME = requests.log
FLAGS = none
"""


class GiteaServer:
    def __init__(self, folder, more_settings=""):
        self.folder, self._port = folder, free_port(())
        self.url = f"http://127.0.0.1:{self._port}/git"
        self.tokens = {}
        self._http = urllib3.PoolManager(retries=False, timeout=60)
        folder.mkdir()
        settings = SETTINGS.format(folder=folder, port=self._port) + more_settings
        (folder / "app.ini").write_text(settings)

    def __enter__(self):
        program = [os.environ["GITEA"], "--config", self.folder / "app.ini"]
        if os.getuid() == 0:  # Gitea refuses to run as root
            program = [shutil.which("unshare"), "--map-user=65534", "--map-group=65534", *program]
        place = {"cwd": self.folder, "env": {"HOME": self.folder, "PATH": os.environ["PATH"]}}
        admin = ["--username", ADMIN, "--password", PASSWORD, "--email", "root@example.invalid"]
        with (self.folder / "output").open("wb") as output:
            place |= {"stdout": output, "stderr": output}
            subprocess.run([*program, "migrate"], check=True, **place)
            subprocess.run([*program, "admin", "user", "create", "--admin", *admin], **place)
            self._process = subprocess.Popen([*program, "web"], **place)
        try:
            Expect(60, lambda: self._process.poll() is None).eventually(
                "Gitea to listen",
                lambda: is_open(int(self._port)),
                show=lambda _: (self.folder / "output").read_text(),
            )
            self.tokens[ADMIN] = self.new_token(ADMIN, "all")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def add_user(self, name, *scopes):
        user = {"username": name, "password": PASSWORD, "email": f"{name}@example.invalid"}
        self.call(ADMIN, "POST", "/admin/users", **user, must_change_password=False)
        self.tokens[name] = self.new_token(name, *(scopes or ["all"]))

    def new_token(self, name, *scopes):
        login = base64.b64encode(f"{name}:{PASSWORD}".encode()).decode()
        token = {"name": secrets.token_hex(4), "scopes": scopes}
        headers = {"Authorization": f"Basic {login}"}
        return self.send("POST", f"/api/v1/users/{name}/tokens", headers, token)["sha1"]

    def call(self, who, method, path, /, **body):
        headers = {"Authorization": f"token {self.tokens[who]}"}
        return self.send(method, f"/api/v1{path}", headers, body if method != "GET" else None)

    def send(self, method, path, headers, body):
        response = self._http.request(method, self.url + path, headers=headers, json=body)
        if response.status >= 300:
            raise Refusal(f"{method} {path}: {response.status} {response.data[:500]}")
        return response.json() if response.data else None

    def submit(self, who, path, /, **form):
        """A form of the web site, for what the API cannot do."""
        login = {"user_name": who, "password": PASSWORD}
        signed_in = self._post_form("/user/login", login, {})
        cookies = dict(it.split(";")[0].split("=", 1) for it in signed_in.getlist("set-cookie"))
        page = self._http.request("GET", self.url + "/", headers=_cookie_header(cookies))
        token = re.search(r"csrfToken: '([^']+)'", page.data.decode())
        self._post_form(path, {**form, "_csrf": token[1] if token else ""}, _cookie_header(cookies))

    def _post_form(self, path, form, headers):
        response = self._http.request("POST", self.url + path, fields=form, headers=headers)
        if response.status >= 400:
            raise Refusal(f"POST {path}: {response.status} {response.data[:500]}")
        return response.headers

    def requests_of_crew(self):
        lines = (self.folder / "log" / "requests.log").read_text().splitlines()
        agent = "groundcrew "
        return [line.removeprefix(agent) for line in lines if line.startswith(agent)]


def _cookie_header(cookies):
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}


class Refusal(AssertionError):
    pass


class Runner:
    """Takes the jobs of Gitea Actions as a runner does, and reports what it is told to."""

    def __init__(self, server):
        self._server, self._headers, self._taken = server, {}, {}
        token = server.call(ADMIN, "POST", "/admin/actions/runners/registration-token")["token"]
        runner = self._call("Register", name="runner", token=token, labels=["host"])["runner"]
        self._headers = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}

    def finish(self, commit, job, *, passed, log):
        task = Expect(60).present(f"the job {job} of {commit}", lambda: self._take(commit, job))
        time = "2030-01-01T00:00:00Z"
        rows = [{"time": time, "content": line} for line in log.splitlines()]
        self._call("UpdateLog", taskId=task, index=0, rows=rows, noMore=True)
        result = "RESULT_SUCCESS" if passed else "RESULT_FAILURE"
        self._call("UpdateTask", state={"id": task, "result": result, "stoppedAt": time})

    def _take(self, commit, job):
        if task := self._call("FetchTask").get("task"):
            self._taken[task["context"]["sha"], task["context"]["job"]] = task["id"]
        return self._taken.pop((commit, job), None)

    def _call(self, method, **body):
        path = f"/api/actions/runner.v1.RunnerService/{method}"
        return self._server.send("POST", path, self._headers, body)
