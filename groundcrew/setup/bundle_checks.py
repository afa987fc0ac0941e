"""What the doctor asks of a source and of a forge alike."""

from collections.abc import Iterator

from groundcrew.bundling.caller import Caller, S
from groundcrew.bundling.finding import Bundle, M
from groundcrew.foundation import places, process
from groundcrew.setup.checks import Check


def peculiarities(caller: Caller[S, M]) -> Iterator[Check]:
    if caller.bundle and caller.bundle.overrides:
        yield Check("ok", caller.label, f"{caller.bundle.folder} overrides the package's bundle")
    if not (caller.settings.sandbox or caller.confined):
        detail = 'its sandbox is off ("sandbox": false), so it runs unconfined.'
        yield Check("warn", caller.label, detail)


def lacking(caller: Caller[S, M]) -> Iterator[str]:
    manifest, file = caller.manifest, places.secrets_file()
    for name in manifest.secrets:
        if not caller.environment.get(name):
            yield f"{caller.secret_name(name)} is not set. Set it in your environment or in {file}."
    for name, hint in manifest.setup.items():
        if name not in manifest.secrets and not caller.environment.get(name):
            yield f'{name} is not set. Add it to the {caller.family.noun}\'s "environment": {hint}'


def missing_programs(caller: Caller[S, M], **untried: str | None) -> Iterator[Check]:
    """The doctor changes nothing, so of an `untried` command it only sees that it could start."""
    assert caller.bundle is not None
    for program in caller.manifest.prerequisites:
        if not process.find_program(program, caller.environment.get("PATH")):
            yield Check(
                "fail", caller.label, f"it needs {program}, which is not on PATH. Install it."
            )
    for name, path in untried.items() if caller.bundle.origin == "user" else ():
        if path and not process.find_program(str(file := caller.bundle.folder / path)):
            detail = f"its {name} command, {file}, is missing or not executable."
            yield Check("fail", caller.label, detail)


def broken(bundle: Bundle[M]) -> Check:
    unsupported = bundle.protocol_version is not None
    return Check("fail" if unsupported else "warn", f"bundle {bundle.name}", str(bundle.problem))
