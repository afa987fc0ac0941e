"""What is tried. Every command is a line of `sh`, run in the project's root."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    # Fills an empty folder with the project's source and lock file.
    fetch: str
    prepare: str
    tests: str
    # Installs, in the clone, a git hook that runs `check`.
    git_hooks: str = "ln -s ../../check .git/hooks/pre-commit"


_PYTHON_SOURCE = """
    pip download -q --no-deps --no-binary itsdangerous itsdangerous==2.2.0
    tar xf itsdangerous-*.tar.gz --strip-components 1 && rm itsdangerous-*.tar.gz
    uv add -q --dev pytest freezegun pre-commit
    echo 'repos: [{repo: local, hooks: [{id: check, name: check, entry: ./check,
      language: system, always_run: true}]}]' > .pre-commit-config.yaml
"""
_NODE_SOURCE = """
    tar xf "$(npm pack --silent minimist@1.2.8)" --strip-components 1 && rm minimist-*.tgz .npmrc -f
    npm pkg set scripts.prepare=husky devDependencies.husky=9
    npm pkg delete scripts.prepublish
    pnpm install --lockfile-only --ignore-scripts
    mkdir .husky && echo ./check > .husky/pre-commit
"""
# Debian ships Go's libraries as source. The one that this needs is served on loopback.
_GO_SOURCE = """
    unpack() { apt-get download -q "golang-github-$1-uuid-dev"; dpkg -x *.deb "$2"; rm *.deb; }
    unpack pborman ../project && cp -r ../project/usr/share/gocode/src/github.com/pborman/uuid/. .
    unpack google ../library && library=github.com/google/uuid && served=$REGISTRY/$library/@v
    mkdir -p "$served" ../zip/github.com/google
    cp -r ../library/usr/share/gocode/src/$library ../zip/$library@v1.0.0
    (cd ../zip && find . -type f | cut -c3- | python3 -c 'import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as z: [z.write(n) for n in sys.stdin.read().split()]' \\
        "$served/v1.0.0.zip")
    cp ../zip/$library@v1.0.0/go.mod "$served/v1.0.0.mod"
    echo '{"Version": "v1.0.0"}' > "$served/v1.0.0.info"
    go env -w GOPROXY="$REGISTRY_URL" GOSUMDB=off
    rm -f go.sum && go mod tidy
"""
PROJECTS = [
    Case(
        "itsdangerous (uv)",
        _PYTHON_SOURCE,
        prepare="uv sync --frozen",
        tests=".venv/bin/pytest -q",
        git_hooks="uv run --frozen pre-commit install",
    ),
    Case(
        "minimist (pnpm)",
        _NODE_SOURCE,
        prepare="pnpm install --frozen-lockfile",
        tests="pnpm exec tape 'test/*.js'",
        git_hooks="true",  # husky installs them from the prepare hook
    ),
    Case("pborman/uuid (go)", _GO_SOURCE, prepare="go build ./...", tests="go test ./..."),
]

_PACKAGE = """echo '{"name": "trial", "dependencies": {"lodash": "4.17.21"}}' > package.json"""
_USE_IT = """node -e 'require("lodash").sum([1])'"""
# pip keeps only what its index says may be kept, and not every mirror says so.
_WHEEL = """
    pip download -q --no-deps -d "$REGISTRY/pygments" pygments==2.19.2
    printf -- '-i %s\\n--trusted-host 127.0.0.1\\npygments' "$REGISTRY_URL" > requirements.txt
"""
_CRATE = """
    cargo new -q --lib --vcs none ../library-0.1.0 --name library && mkdir -p "$REGISTRY/li/br"
    tar czf "$REGISTRY/library.crate" -C .. library-0.1.0
    sum=$(sha256sum "$REGISTRY/library.crate" | cut -c-64)
    printf '{"name":"library","vers":"0.1.0","deps":[],"features":{},"cksum":"%s"}' "$sum" \\
        > "$REGISTRY/li/br/library"
    printf '{"dl":"%s/{crate}.crate"}' "$REGISTRY_URL" > "$REGISTRY/config.json"
    mkdir -p ~/.cargo && printf '[source.crates-io]\\nreplace-with = "own"\\n[source.own]
registry = "sparse+%s/"' "$REGISTRY_URL" > ~/.cargo/config.toml
    cargo init -q --lib --vcs none --name trial && echo 'library = "0.1"' >> Cargo.toml
    echo 'pub use library::add as sum;' >> src/lib.rs && cargo generate-lockfile
"""
# Projects of one dependency, for the package managers that those above do not use.
MANAGERS = [
    Case(
        "npm",
        # With no addresses in its lock file, npm asks its index again, by hand too.
        f"{_PACKAGE} && npm install --package-lock-only --no-omit-lockfile-registry-resolved",
        "npm ci --no-audit",
        _USE_IT,
    ),
    Case("yarn 1", f"{_PACKAGE} && yarn install", "yarn install --frozen-lockfile", _USE_IT),
    Case(
        "yarn 4",
        f"""{_PACKAGE}
        printf 'enableTelemetry: false\\nnpmRegistryServer: %s' "$(npm config get registry)" \\
            > .yarnrc.yml && yarn4 install""",
        "yarn4 install --immutable",
        f"yarn4 {_USE_IT}",
    ),
    Case(
        "pip",
        _WHEEL,
        "python3 -m venv --without-pip .venv && pip --python .venv install -r requirements.txt",
        ".venv/bin/pygmentize -V",
    ),
    Case("cargo", _CRATE, "cargo fetch --locked", "cargo check --offline"),
]
