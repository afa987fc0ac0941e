"""One configured bundle, and how a call is made to it."""

import os
import re
from functools import cached_property, partial
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from groundcrew.bundling.answers import BundleError, read_answer
from groundcrew.bundling.confine import Call, run_confined
from groundcrew.bundling.finding import Bundle, Family, M
from groundcrew.config import secrets
from groundcrew.config.model import BundleSettings, Config
from groundcrew.foundation import places, process
from groundcrew.foundation.errors import did_you_mean
from groundcrew.foundation.log import Log
from groundcrew.sandbox.runners import runner

S = TypeVar("S", bound=BundleSettings)
T = TypeVar("T")

MAX_OUTPUT_BYTES = 64_000_000
MAX_LOGGED_STDERR = 4_000

_INHERITED = re.compile(
    r"PATH|HOME|LANG|LANGUAGE|LC_\w+|TZ|(?i:(https?|all|no)_proxy)"
    r"|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class Caller(Generic[S, M]):
    family: Family[M]

    def __init__(self, config: Config, settings: S, bundle: Bundle[M] | None) -> None:
        self.name = settings.name or settings.kind
        self.label = f"{self.family.noun} {self.name}"
        self.settings = settings
        self.bundle = bundle
        self._config = config
        self._manifest = bundle.manifest if bundle else None
        self._log = Log("acquisition", **{self.family.noun: self.name})

    @property
    def _scratch(self) -> Path:
        return places.bundle_scratch(self.family.noun, self.name)

    @property
    def confined(self) -> bool:
        return runner.is_on() if self.settings.sandbox else runner.is_compulsory()

    @property
    def manifest(self) -> M:
        """Raises a BundleError if the bundle is missing or cannot be used."""
        if self.bundle is None:
            kind, known = self.settings.kind, [bundle.name for bundle in self.family.discover()]
            raise BundleError(
                f'no bundle is named "{kind}".{did_you_mean(kind, known)} '
                f"Correct the config, or install it in {self.family.user_folder() / kind}."
            )
        if self.bundle.manifest is None:
            raise BundleError(str(self.bundle.problem))
        return self.bundle.manifest

    @cached_property
    def environment(self) -> dict[str, str]:
        inherited = {key: os.environ[key] for key in os.environ if _INHERITED.fullmatch(key)}
        passed = {key: os.environ[key] for key in self.manifest.pass_environment if os.getenv(key)}
        declared = self.manifest.environment | passed | self.settings.environment
        scratch = {f"GROUNDCREW_{self.family.noun.upper()}_SCRATCH": str(self._scratch)}
        return inherited | declared | self._secrets | scratch

    def secret_name(self, declared: str) -> str:
        """The name under which the user keeps a secret that the manifest declares."""
        return self.settings.secrets.get(declared, declared)

    @cached_property
    def _secrets(self) -> dict[str, str]:
        # A slip would send the token that has the usual name to this bundle's host.
        for name in self.settings.secrets.keys() - self.manifest.secrets:
            fix = did_you_mean(name, self.manifest.secrets) or " Remove it."
            raise BundleError(f'its "secrets" names {name}, which its bundle does not take.{fix}')
        kept_as = {name: self.secret_name(name) for name in self.manifest.secrets}
        found = secrets.lookup(list(kept_as.values()))
        return {name: found[theirs] for name, theirs in kept_as.items() if theirs in found}

    def _call(
        self, command: str, request: object, shape: type[T], timeout: float | None = None
    ) -> T:
        call = self._prepare(command)
        timeout = timeout or self.settings.timeout_milliseconds / 1000
        stdin = msgspec.json.encode(request) + b"\n"
        run = partial(process.run, stdin=stdin, timeout=timeout, max_output=MAX_OUTPUT_BYTES)
        try:
            call.scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
            if self.confined:
                finished = run_confined(run, call)
            else:
                finished = run(call.argv, cwd=call.bundle, env=call.environment)
        except OSError as error:
            raise BundleError(
                f"cannot run {call.argv[-1]}: {error.strerror}. It must be an executable file; a "
                "script needs a #! line, with no byte-order mark and no CRLF line ending."
            ) from None
        if said := self._redact(finished.stderr.decode(errors="replace").strip()):
            event = f"{self.family.noun}_stderr"
            self._log.info(event, command=command, stderr=said[-MAX_LOGGED_STDERR:])
        if finished.cut_off == "time":
            raise BundleError(f"it timed out: no answer in {timeout:g} s")
        if finished.cut_off == "output":
            raise BundleError(f"it wrote more than the limit of {MAX_OUTPUT_BYTES // 10**6} MB")
        return read_answer(finished, shape, self._redact)

    def _prepare(self, command: str) -> Call:
        assert self.bundle is not None
        # Shipped bundles need the libraries that were installed with crew.
        interpreter = process.own_python() if self.bundle.origin == "package" else []
        environment = dict(self.environment)
        # A bundle runs in its folder, but a path that the user set starts at the config file.
        for entry in self.manifest.writable_paths:
            if (whole := _VARIABLE.fullmatch(entry)) and environment.get(whole[1]):
                environment[whole[1]] = str(self._config.resolve(environment[whole[1]]))
        return Call(
            noun=self.family.noun,
            name=self.name,
            argv=[*interpreter, str(self.bundle.folder / command)],
            bundle=self.bundle.folder,
            scratch=self._scratch,
            environment=environment,
            writable_paths=[
                self._config.resolve(path) for path in self._fill(self.manifest.writable_paths)
            ],
            network=[host_of(entry) for entry in self._fill(self.manifest.network)],
        )

    def _fill(self, entries: list[str]) -> list[str]:
        """An entry that names an unset variable grants nothing."""
        values = self.environment
        return [
            _VARIABLE.sub(lambda found: values[found[1]], entry)
            for entry in entries
            if all(values.get(name) for name in _VARIABLE.findall(entry))
        ]

    def _redact(self, text: str) -> str:
        for name, value in self._secrets.items():
            text = text.replace(value, f"<{name}>")
        return text


def host_of(entry: str) -> str:
    """`host[:port]`, from that or from a URL."""
    return entry.strip().split("://")[-1].split("/")[0].split("@")[-1]
