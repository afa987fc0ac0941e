"""A policy as a profile for macOS's `sandbox-exec`, in which the last rule that matches decides."""

import os
from collections.abc import Iterable

from groundcrew.sandbox.policy import Grant, Policy, lay_out, write

_BASE = r"""(version 1)
(deny default)
(allow process-exec process-fork)
(allow process-info* signal (target same-sandbox))
(allow sysctl-read user-preference-read ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow file-read-metadata)
(allow file-read* (literal "/") (literal "/dev") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write* file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx")
  (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(allow file-read* file-write* file-ioctl
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.logd")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.trustd.agent"))
(allow system-socket)
(allow network-bind network-inbound (local ip "localhost:*"))"""

# A rule that names an operation beats any rule for `file-read*`, even a later one. So whatever may
# have to undo a refusal names the same operations.
_READ = "file-read-data file-read-xattr"
_RULES = {
    "read": f"(allow file-read* {_READ} {{0}})\n(deny file-write* {{0}})",
    "write": f"(allow file-read* {_READ} file-write* {{0}})",
    "hide": f"(deny {_READ} file-write* {{0}})",
}


def profile(policy: Policy, ports: Iterable[int] = (), terminal: str | None = None) -> str:
    """`ports` are the loopback ports that it may connect to."""
    own_folders = filter(None, [policy.temp, policy.home.folder if policy.home else None])
    layout = lay_out([*policy.grants, *write(*own_folders)])
    # A rule needs no file to be there, and git makes its lock files as it goes.
    for grant in policy.grants:
        if not os.path.exists(grant.path):
            real = os.path.realpath(grant.path)
            layout.grants[real] = Grant(real, grant.access)
    rules = [_BASE]
    for grant in layout.outermost_first():
        rules.append(_RULES[grant.access].format(f"(subpath {_quote(grant.path)})"))
    # A folder that could be renamed would take the files below it out from under their rules.
    rules += [
        f"(deny file-write-unlink (literal {_quote(grant.path)}))"
        for grant in layout.outermost_first()
        if grant.access == "write" and os.path.isdir(grant.path)
    ]
    if terminal:
        rules.append(f"(allow file-read* file-write* file-ioctl (literal {_quote(terminal)}))")
    rules += [f'(allow network-outbound (remote ip "localhost:{port:d}"))' for port in ports]
    for path in map(os.path.realpath, policy.sockets):
        rules.append(f"(allow network-outbound (remote unix-socket (literal {_quote(path)})))")
    if policy.temp:
        own = f"(subpath {_quote(os.path.realpath(policy.temp))})"
        rules.append(f"(allow network-bind network-inbound (local unix-socket {own}))")
        rules.append(f"(allow network-outbound (remote unix-socket {own}))")
    return "\n".join(rules) + "\n"


def _quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
