"""A bare repo served on loopback, over HTTPS or SSH, to those who have the login."""

import base64
import os
import pwd
import socket
import socketserver
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from ..world.files import write_launcher
from ..world.host import Host

USER, PASSWORD = "scenario", "not-a-real-password"
SSHD_CONFIG = """\
HostKey {folder}/host-key
AuthorizedKeysFile {folder}/authorized-keys
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
AcceptEnv GIT_PROTOCOL
"""


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def handle_error(self, request: object, client_address: object) -> None:
        """A client that hangs up is the scenario's to judge."""


def _serve(host: Host, server: _Server) -> int:
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    host.cleanup.callback(server.server_close)
    host.cleanup.callback(server.shutdown)
    return int(server.socket.getsockname()[1])


def over_https(host: Host, remote: Path) -> tuple[str, str]:
    """Gives the `host:port` and the URL. The user's login is put in git's credential store."""
    certificate, key = host.root / "forge.pem", host.root / "forge.key"
    host.run(
        *("openssl", "req", "-x509", "-nodes", "-days", "1", "-subj", "/CN=127.0.0.1"),
        *("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate),
    )
    login = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if self.headers.get("Authorization") != login:
                return self._answer(b"401 Unauthorized", b"WWW-Authenticate: Basic", b"")
            path, _, query = self.path.partition("?")
            request = {
                "GIT_PROJECT_ROOT": str(remote.parent),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REMOTE_USER": USER,
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            }
            backend = [host.real("git"), "http-backend"]
            done = subprocess.run(backend, input=body, env=host.env | request, capture_output=True)
            headers, _, content = done.stdout.partition(b"\r\n\r\n")
            return self._answer(b"200 OK", headers, content)

        def do_POST(self) -> None:
            self.do_GET()

        def _answer(self, status: bytes, headers: bytes, content: bytes) -> None:
            head = b"HTTP/1.0 %b\r\n%b\r\nContent-Length: %d" % (status, headers, len(content))
            self.wfile.write(head + b"\r\n\r\n" + content)

    server = _Server(("127.0.0.1", 0), Handler)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    address = f"127.0.0.1:{_serve(host, server)}"

    host.env["GIT_SSL_CAINFO"] = str(certificate)
    host.run("git", "config", "--global", "credential.helper", "store")
    (host.home / ".git-credentials").write_text(f"https://{USER}:{PASSWORD}@{address}\n")
    return address, f"https://{address}/{remote.name}"


def over_ssh(host: Host, remote: Path) -> tuple[str, str]:
    """Gives the `host:port` and the URL. The user's key is in ~/.ssh, and in an ssh-agent."""
    folder, ssh = host.root / "sshd", host.home / ".ssh"
    folder.mkdir()
    ssh.mkdir(mode=0o700, exist_ok=True)
    for key in (folder / "host-key", ssh / "id_ed25519"):
        host.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    # sshd gives a session the account's real home, whose git config must stay out of this.
    public_key = (ssh / "id_ed25519.pub").read_text()
    command = f"HOME={host.home}; cd; eval $SSH_ORIGINAL_COMMAND"
    (folder / "authorized-keys").write_text(f'command="{command}",restrict {public_key}')
    (folder / "config").write_text(SSHD_CONFIG.format(folder=folder))
    sshd = [host.real("sshd"), "-i", "-e", "-f", str(folder / "config")]
    if os.getuid() == 0:  # a service manager would have made it
        Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)

    class Handler(socketserver.BaseRequestHandler):
        request: socket.socket

        def handle(self) -> None:
            client = self.request.fileno()
            with (folder / "log").open("ab") as log:
                subprocess.run(sshd, stdin=client, stdout=client, stderr=log, env=host.env)

    port = _serve(host, _Server(("127.0.0.1", 0), Handler))
    known = f"[127.0.0.1]:{port} {(folder / 'host-key.pub').read_text()}"
    (ssh / "known_hosts").write_text(known)
    user = pwd.getpwuid(os.getuid()).pw_name
    (ssh / "config").write_text(
        f"Host forge\n  HostName 127.0.0.1\n  Port {port}\n  User {user}\n"
        f"  UserKnownHostsFile {ssh}/known_hosts\n  IdentityFile {ssh}/id_ed25519\n"
    )
    (ssh / "config").chmod(0o600)
    # ssh looks in the account's real home, whatever HOME says.
    write_launcher(host.bin / "ssh", [host.real("ssh"), "-F", ssh / "config"])

    host.env["SSH_AUTH_SOCK"] = str(host.root / "tmp" / "ssh-agent")
    host.run("ssh-agent", "-a", host.env["SSH_AUTH_SOCK"])
    host.run("ssh-add", ssh / "id_ed25519")
    return f"127.0.0.1:{port}", f"forge:{remote}"
