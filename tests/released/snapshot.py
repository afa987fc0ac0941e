"""A machine's home folder as one YAML file, which can be laid out again anywhere.

Folders are mappings. A key is a name, its mode and, for a file, the time of its last change. Three
kinds of file are binary, and are kept as text: git's objects, its indexes, and the supervisor's
notes. What depends on where the machine stood is kept as a `<placeholder>`.
"""

import functools
import json
import marshal
import os
import re
import stat
import zlib

import yaml

from .machine import slug

HEADER = "# Written by tests/released/record.py. Never edit it: this is what users have on disk.\n"

_OBJECT = re.compile(r".*/objects/[0-9a-f]{2}/[0-9a-f]{38}")
_INDEX = re.compile(r".*/\.git/(worktrees/[^/]+/)?index")
_NOTE = re.compile(r".*/sandbox/clones/[^/]+")
_TREE_ENTRY = re.compile(rb"(\d+ [^\0]+)\0(.{20})", re.DOTALL)


def save(machine, file):
    stems = {_stem(path): path.relative_to(machine.root) for path in machine.home.rglob("*")}
    placeholders = {stem: f"<stem {path}>" for stem, path in stems.items()}
    placeholders |= {value: name for name, value in _places(machine).items()}
    placeholders[str(machine.installation.parent.parent)] = "<root>/checkout"

    def generalise(text):
        for value, placeholder in placeholders.items():
            text = text.replace(value, placeholder)
        assert slug(machine.root.name) not in slug(text), text
        return text

    def describe(path):
        status = path.lstat()
        key = f"{generalise(path.name)} {stat.filemode(status.st_mode)}"
        if path.is_symlink():
            return key, generalise(os.readlink(path))
        if path.is_dir():
            return key, dict(map(describe, sorted(path.iterdir())))
        if path.is_fifo():
            return key, ""
        return f"{key} {status.st_mtime:.3f}", generalise(_read(machine, path))

    tree = dict(map(describe, sorted(machine.home.iterdir())))
    file.write_text(HEADER + yaml.dump(tree, Dumper=_Dumper, sort_keys=False, width=10_000))


def lay_out(file, machine):
    places, indexes = _places(machine), {}

    def fill(text):
        for name, value in places.items():
            text = text.replace(name, value)
        return re.sub("<stem (.+?)>", lambda found: _stem(machine.root / found[1]), text)

    def make(folder, tree):
        for key, content in tree.items():
            name, mode, *changed = fill(key).split()
            path = folder / name
            if mode[0] == "l":
                path.symlink_to(fill(content))
                continue
            if mode[0] == "d":
                path.mkdir()
                make(path, content)
            elif mode[0] == "p":
                os.mkfifo(path)
            elif _INDEX.fullmatch(str(path)):
                indexes[path] = content
                continue
            else:
                path.write_bytes(_encode(path, fill(content)))
                os.utime(path, (float(changed[0]),) * 2)
            path.chmod(int("".join("0" if flag == "-" else "1" for flag in mode[1:]), 2))

    make(machine.home, _load(file))
    for path, entries in indexes.items():
        script = 'printf %s "$0" | git update-index --index-info; git update-index -q --refresh'
        machine.run("sh", "-ec", script, entries, cwd=_worktree_of(path))


@functools.cache
def _load(file):
    return yaml.load(file.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _places(machine):
    return {
        "<installation>": str(machine.installation),
        "<root>": str(machine.root),
        # As in the name of claude's folder for a project.
        "<root-with-dashes>": re.sub("[^a-zA-Z0-9]", "-", str(machine.root)),
    }


def _stem(path):
    """How the release names a file after a path."""
    return f"{slug(str(path))}-{zlib.crc32(os.fsencode(path)):08x}"


def _worktree_of(index):
    link = index.with_name("gitdir")
    return os.path.dirname(link.read_text()) if link.exists() else index.parent.parent


def _read(machine, path):
    if _INDEX.fullmatch(str(path)):
        return machine.run("git", "ls-files", "--stage", cwd=_worktree_of(path))
    if _NOTE.fullmatch(str(path)):
        return json.dumps(marshal.loads(path.read_bytes()))
    if not _OBJECT.fullmatch(str(path)):
        return path.read_text()
    header, _, body = zlib.decompress(path.read_bytes()).partition(b"\0")
    kind = header.split()[0].decode()
    if kind == "tree":
        entries = _TREE_ENTRY.findall(body)
        return "tree\n" + "".join(f"{name.decode()} {sha.hex()}\n" for name, sha in entries)
    return f"{kind}\n{body.decode()}"


def _encode(path, text):
    if _NOTE.fullmatch(str(path)):
        return marshal.dumps(json.loads(text))
    if not _OBJECT.fullmatch(str(path)):
        return text.encode()
    kind, _, content = text.partition("\n")
    body = content.encode()
    if kind == "tree":
        entries = (line.rpartition(" ") for line in content.splitlines())
        body = b"".join(f"{name}\0".encode() + bytes.fromhex(sha) for name, _, sha in entries)
    return zlib.compress(f"{kind} {len(body)}\0".encode() + body)


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text):
        one_line = '"' if "\n" in text else None
        style = "|" if "\n" in text[:-1] else one_line
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)
