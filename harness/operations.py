"""crew's command line. No other module knows it.

Each function gives the arguments of one command, for `world.crew` to run or for an agent's script.
Tasks are named as scenarios name them; crew is given the full id.
"""

from .crew.contract import task_id

Arguments = list[str]


def _command(*words: str | None, **options: str | float | bool | None) -> Arguments:
    arguments = [word for word in words if word is not None]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            arguments.append(flag)
        elif value is not None and value is not False:
            text = str(value)
            arguments += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return arguments


def _task(task: str | None) -> str | None:
    return None if task is None else task_id(task)


def start(
    task: str | None = None,
    *,
    watch: bool = False,
    force: bool = False,
    agent: str | None = None,
    dry_run: bool = False,
) -> Arguments:
    return _command("start", _task(task), watch=watch, force=force, agent=agent, dry_run=dry_run)


def tick() -> Arguments:
    return start()


def status(
    task: str | None = None, *, json: bool = False, local: bool = False, watch: bool = False
) -> Arguments:
    return _command("status", _task(task), json=json, local=local, watch=watch)


def doctor(*, json: bool = False) -> Arguments:
    return _command("doctor", json=json)


def source_list() -> Arguments:
    return ["source", "list"]


def source_doctor() -> Arguments:
    return ["source", "doctor"]


def pause(task: str, *, reason: str | None = None) -> Arguments:
    return _command("pause", _task(task), reason=reason)


def resume(task: str, *, fresh: bool = False, message: str | None = None) -> Arguments:
    return _command("resume", _task(task), fresh=fresh, message=message)


def cleanup(
    task: str | None = None,
    *,
    all: bool = False,
    delivered: bool = False,
    force: bool = False,
    dry_run: bool = False,
) -> Arguments:
    return _command(
        "cleanup", _task(task), all=all, delivered=delivered, force=force, dry_run=dry_run
    )


def restore(
    task: str | None = None,
    *,
    entry: str | None = None,
    forget: bool = False,
    older_than: float | None = None,
) -> Arguments:
    return _command("restore", _task(task), entry=entry, forget=forget, older_than=older_than)


def attach(task: str | None = None) -> Arguments:
    return _command("attach", _task(task))


def repo_add(repo: str, *, task: str | None = None) -> Arguments:
    return _command("repo", "add", repo, task=_task(task))


def artifact_add(
    locator: str,
    *,
    kind: str | None = None,
    title: str | None = None,
    repo: str | None = None,
    task: str | None = None,
) -> Arguments:
    return _command("artifact", "add", locator, kind=kind, title=title, repo=repo, task=_task(task))


def progress(note: str, *, task: str | None = None) -> Arguments:
    return _command("progress", note, task=_task(task))


def done(
    *,
    outcome: str | None = None,
    message: str | None = None,
    allow_dirty: bool = False,
    task: str | None = None,
) -> Arguments:
    return _command(
        "done", outcome=outcome, message=message, allow_dirty=allow_dirty, task=_task(task)
    )


def init(
    *, yes: bool = False, local: bool = False, force: bool = False, dry_run: bool = False
) -> Arguments:
    return _command("init", yes=yes, local=local, force=force, dry_run=dry_run)
