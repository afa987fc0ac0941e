#!/usr/bin/env python3
"""Every command of a forge whose remotes are `file://` folders, and which shows what it is told to.

It reads `script.json` beside itself: what it `shows`, by the remote's name and the branch, and the
`errors` that commands answer with. Its scratch folder gets `pulls.json` and a line for each call.
"""

import fcntl
import json
import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

Json = dict[str, Any]

PROGRAM = Path(sys.argv[0]).absolute()
SCRATCH = Path(os.environ.get("GROUNDCREW_FORGE_SCRATCH", ""))


def open_pull(pulls: list[Json], asked: Json) -> Json:
    same = (
        it for it in pulls if (it["remote"], it["branch"]) == (asked["remote"], asked["branch"])
    )
    pull, number = next(same, None), len(pulls) + 1
    is_new = pull is None
    if pull is None:
        pull = {**asked, "number": number, "url": f"https://forge.example/pull/{number}"}
        pulls.append(pull)
    elif asked.get("retarget"):
        pull["base"] = asked["base"]
    return {"number": pull["number"], "url": pull["url"], "created": is_new}


def shown(pull: Json, script: Json) -> Json:
    remote = Path(unquote(urlsplit(pull["remote"]).path))
    ref = remote / "refs/heads" / pull["branch"]
    head = ref.read_text().strip() if ref.exists() else pull["commit"]
    told = script["shows"].get(f"{remote.stem} {pull['branch']}", {})
    checks = [check for check in told.get("checks", []) if check["commit"] == head]
    return {**pull, "state": "open", "head": head, **told, "checks": checks}


def answer(asked: Json, pulls: list[Json], script: Json) -> Json:
    if PROGRAM.name == "serves":
        return {"remotes": [url for url in asked["remotes"] if url.startswith("file://")]}
    if PROGRAM.name == "open":
        return open_pull(pulls, asked)
    if PROGRAM.name == "list":
        wanted = [pulls[reference["number"] - 1] for reference in asked["pullRequests"]]
        return {"account": "me", "pullRequests": [shown(pull, script) for pull in wanted]}
    checks = shown(pulls[asked["number"] - 1], script)["checks"]
    return {"text": next(it.get("log", "") for it in checks if it["id"] == asked["check"])}


def main() -> None:
    asked, script = json.load(sys.stdin), json.loads(PROGRAM.with_name("script.json").read_text())
    with (SCRATCH / "calls").open("a") as calls:
        fcntl.flock(calls, fcntl.LOCK_EX)
        print(PROGRAM.name, file=calls)
        if error := script["errors"].get(PROGRAM.name):
            json.dump({"ok": False, "error": error}, sys.stdout)
            return
        store, draft = SCRATCH / "pulls.json", SCRATCH / "draft"
        pulls = json.loads(store.read_text()) if store.exists() else []
        data = answer(asked, pulls, script)
        draft.write_text(json.dumps(pulls))
        draft.replace(store)
    json.dump({"ok": True, "data": data}, sys.stdout)


if __name__ == "__main__":
    main()
