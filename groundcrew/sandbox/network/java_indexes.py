"""The repositories that maven and gradle are set to use.

Either takes many seconds to answer, so their defaults are read from the jars that hold them.
"""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import process
from groundcrew.sandbox.grants import package_settings

_MAVEN_JARS = ("lib/maven-model-builder*.jar",)
_GRADLE_JARS = ("lib/gradle-core*.jar", "lib/plugins/gradle-dependency-management*.jar")
_HOLDS_DEFAULTS = re.compile(
    r".*/(pom-4\.0\.0\.xml|(ArtifactRepositoryContainer|BaseRepositoryFactory"
    r"|DistributionLocator)\.class)"
)
_DEFAULT = re.compile(rb"https://([a-z0-9.-]+)(?![\w.-]|/xsd)")
_NAMES_A_REPOSITORY = re.compile(r"(?im)^(?!\s*(//|#|/?\*)).*(url|uri|maven|repo|mirror).*")


def installations() -> list[Path]:
    """On PATH, or where a project's wrapper has put one."""
    programs = filter(None, map(process.find_program, ("mvn", "gradle")))
    found = [Path(program).resolve().parent.parent for program in programs]
    found += [folder / "libexec" for folder in found]  # Homebrew's
    found += sorted(_gradle_home().glob("wrapper/dists/*/*/gradle-*/"))[-1:]
    found += sorted(Path.home().glob(".m2/wrapper/dists/*/*/"))[-1:]
    return [folder for folder in found if (folder / "lib").is_dir()]


def defaults(installation: Path) -> Iterator[str]:
    for jar in (jar for jars in (*_MAVEN_JARS, *_GRADLE_JARS) for jar in installation.glob(jars)):
        with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(jar) as archive:
            for name in filter(_HOLDS_DEFAULTS.fullmatch, archive.namelist()):
                for host in map(bytes.decode, _DEFAULT.findall(archive.read(name))):
                    yield host
                    # The plugin portal hands each download on to a host beside it.
                    if host.startswith("plugins."):
                        yield host.replace("plugins.", "plugins-artifacts.", 1)


def settings() -> str:
    """The lines that may name one, in gradle's own files and those of maven's installation."""
    home = _gradle_home()
    scripts = [home / "gradle.properties", *home.glob("init.gradle*"), *home.glob("init.d/*")]
    texts = [package_settings.read(file) for file in scripts]
    for folder in installations():
        texts.append(
            package_settings.for_maven(package_settings.read(folder / "conf/settings.xml"))
        )
    return "\n".join(found[0] for text in texts for found in _NAMES_A_REPOSITORY.finditer(text))


def _gradle_home() -> Path:
    return Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
