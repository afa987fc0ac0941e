"""A transfer agent for git-lfs, as its custom-transfers.md has it.

The supervisor moves each file for a remote of the task's own, and git-lfs itself for any other.
"""

import json
import os
import subprocess
import sys
import tempfile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from groundcrew.sandbox.inside import ask
else:
    sys.path.append(os.path.dirname(__file__))
    import ask


def main() -> None:
    service = remote = url = ""
    for line in sys.stdin:
        message, answer = json.loads(line), {}
        if message["event"] == "terminate":
            break
        if message["event"] == "init":
            is_upload, remote = message["operation"] == "upload", message["remote"]
            service = "receive-pack" if is_upload else "upload-pack"
            url = _git("remote", "get-url", *["--push"] * is_upload, "--", remote) or remote
        else:
            answer = {"event": "complete", "oid": message["oid"]}
            answer |= _transfer(service, remote, url, message)
        print(json.dumps(answer), flush=True)


def _transfer(service: str, remote: str, url: str, message: dict[str, str]) -> dict[str, object]:
    name, size, is_upload = message["oid"], message["size"], service == "receive-pack"
    # On the file system of the store, since git-lfs renames what it is given.
    folder = os.path.abspath(os.path.join(_git("rev-parse", "--git-common-dir"), "lfs/tmp"))
    os.makedirs(folder, exist_ok=True)
    with (
        open(message["path"] if is_upload else os.devnull, "rb") as source,
        tempfile.NamedTemporaryFile(dir=folder, delete=is_upload) as target,
    ):
        streams = (source.fileno(), target.fileno())
        words = ["remote", "lfs", service, url, "", f"{name} {size}"]
        status, _, errors = ask.answer_to(words, streams)
        if status == ask.NOT_SERVED:
            itself = ["git", "-c", "lfs.standalonetransferagent=", "lfs"]
            itself += ["push", "--object-id", remote, name] if is_upload else ["smudge"]
            pointer = (
                f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {size}\n"
            )
            done = subprocess.run(
                itself, input=pointer.encode(), stdout=target, stderr=subprocess.PIPE
            )
            status, errors = done.returncode, done.stderr
    if status:
        return {"error": {"code": 1, "message": errors.decode(errors="replace").strip()}}
    return {} if is_upload else {"path": target.name}


def _git(*arguments: str) -> str:
    return os.fsdecode(subprocess.run(["git", *arguments], capture_output=True).stdout).strip()


if __name__ == "__main__":
    main()
