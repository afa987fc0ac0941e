"""Which of the user's environment variables a confined process gets."""

import os
import re
from collections.abc import Iterable

from groundcrew.foundation.text import without_logins
from groundcrew.sandbox.grants import machine, package_settings

_HARMLESS = re.compile(
    # The terminal and the locale.
    r"HOME|USER|LOGNAME|SHELL|COLORTERM|NO_COLOR|TERMINFO(_DIRS)?|LANG|LANGUAGE|LC_[A-Z]+|TZ"
    r"|LOCALE_ARCHIVE|XDG_(CONFIG|DATA)_HOME"
    # Toolchains.
    r"|PATH|MANPATH|(LD_|DYLD_)?LIBRARY_PATH|PKG_CONFIG_PATH|CC|CXX|SDKROOT|DEVELOPER_DIR"
    r"|(PY|RB|NOD|GO|J)ENV_(ROOT|VERSION)|(NVM|FNM|SDKMAN|ASDF|ASDF_DATA|MISE_DATA|MISE_CONFIG)_DIR"
    r"|(JAVA|RUSTUP|VOLTA|PNPM|GEM|ANDROID)_HOME|GEM_PATH|GOROOT|GOTOOLCHAIN|RUSTUP_TOOLCHAIN"
    r"|DOTNET_ROOT|BUN_INSTALL|CONDA_PREFIX|HOMEBREW_PREFIX|UV_PYTHON_INSTALL_DIR"
    r"|GO(SUMDB|NOSUMDB|NOPROXY|PRIVATE|FLAGS)"
    rf"|{'|'.join(machine.CERTIFICATE_VARIABLES)}"
)
# What it takes to commit, push and use gh as the user.
IDENTITY = (
    *("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "EMAIL"),
    *("GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM", "GH_HOST"),
)
GH_LOGIN = ("GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GH_CONFIG_DIR", "GH_HOST")


def allowed(also: Iterable[str] = ()) -> dict[str, str]:
    passed = {name: value for name, value in os.environ.items() if _HARMLESS.fullmatch(name)}
    for name in filter(package_settings.VARIABLES.fullmatch, os.environ):
        passed[name] = without_logins(os.environ[name])
    return passed | {name: os.environ[name] for name in also if name in os.environ}
