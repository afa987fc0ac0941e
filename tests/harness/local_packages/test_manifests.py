"""Overrides go into a manifest and out again by its own record, with no saved copy to help."""

import json
import tomllib

import pytest
from crewspec.local_packages import package_json, pyproject
from hypothesis import given, settings
from hypothesis import strategies as st

SPEC = "file:/app/.packs/0123456789ab/leaf.tgz"
WHEEL = ".packs/0123456789ab/leaf.whl"

names = st.sampled_from(["leaf", "leaf@1", "leafy", "@a/leaf", "é}"])
ranges = st.sampled_from(["^1", "$leaf", ">=1 <2"])
rules = st.recursive(ranges, lambda inner: st.dictionaries(names, inner), max_leaves=5)
manifests = st.fixed_dictionaries(
    {"name": st.just("app")},
    optional={
        "overrides": st.dictionaries(names, rules),
        "dependencies": st.dictionaries(names, ranges),
        "files": st.just(["a", {"leaf": 1.0}]),
    },
)


@settings(derandomize=True, deadline=None, database=None)
@given(manifests, st.sampled_from([None, 0, 2, 4, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_package_json_comes_back_as_it_was(manifest, indent, newline):
    text = json.dumps(manifest, indent=indent, ensure_ascii=False).replace("\n", newline)
    on = package_json.with_overrides(text, {"leaf": SPEC})
    edited = json.loads(on)
    rule = edited["overrides"]["leaf"]
    assert (rule["."] if isinstance(rule, dict) else rule) == SPEC
    assert edited.get("dependencies", {}).get("leaf", SPEC) == SPEC
    if indent is not None:
        assert on == json.dumps(edited, indent=indent, ensure_ascii=False).replace("\n", newline)
    assert package_json.without_overrides(on) == text


def test_package_json_keeps_what_the_user_wrote_meanwhile():
    on = json.loads(package_json.with_overrides('{"dependencies": {"leaf": "1"}}', {"leaf": SPEC}))
    on["dependencies"]["leaf"] = "2"
    on["overrides"]["mine"] = "3"
    off = json.loads(package_json.without_overrides(json.dumps(on)))
    assert off == {"dependencies": {"leaf": "2"}, "overrides": {"mine": "3"}}


LAYOUTS = [
    "",
    "\n[tool.ruff]\nfix = true\n",
    "\n[tool.ruff]\nfix = true\n\n# How it is built\n[build-system]\nrequires = []\n",
    "\n[tool.uv]\npackage = false # why\n\n# Lint\n[tool.ruff]\nfix = true\n",
    "\n[tool.uv]\noverride-dependencies = ['leaf',  'other<2']\n",
    '\n[tool.uv]\noverride-dependencies = [\n  # why\n  "other<2", # and why\n]\n',
    "\n[tool.uv.sources]\nLeaf  = {git='../leaf'}  # why\nother = { path = 'x' }\n",
    "\n[tool.uv.sources]\nleaf = [\n  { path = 'x', marker = 'os_name == \"nt\"' },\n]\n",
    "\n[tool.uv]\nsources.other = { path = 'x' }\n",
    "\n[tool.uv]\nsources = { other = { path = 'x' } }\n",
    "\n[tool]\nuv.package = false\n",
    "\n[[tool.uv.index]]\nname = 'a'\n",
    "\n[tool.uv]\npackage = false\n\n[dependency-groups]\n\n[tool.uv.sources]\nx = {path='x'}\n",
    "\n[tool.ruff]\n\n[dependency-groups]\n\n[tool.mypy]\nstrict = true\n",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
def test_pyproject_comes_back_as_it_was(layout, newline):
    text = f"# My app\n[project]\nname = 'app'\n{layout}".replace("\n", newline)
    on = pyproject.with_overrides(text, ["leaf"], {"leaf": WHEEL})
    uv = tomllib.loads(on)["tool"]["uv"]
    assert uv["override-dependencies"][-1] == "leaf"
    assert [s for key, s in uv["sources"].items() if key.lower() == "leaf"] == [{"path": WHEEL}]
    assert on.count("\n") == on.count(newline)
    assert pyproject.without_overrides(on) == text


def test_pyproject_keeps_what_the_user_wrote_meanwhile():
    on = pyproject.with_overrides("[project]\n", ["leaf"], {"leaf": WHEEL})
    on = on.replace('= ["leaf"]', '= ["leaf", "mine<2"]') + "# A note\n"
    off = pyproject.without_overrides(on)
    assert tomllib.loads(off)["tool"]["uv"]["override-dependencies"] == ["mine<2"]
    assert "# A note" in off
    assert "leaf" not in off


@pytest.mark.parametrize(
    "layout",
    [
        '\n[tool.uv]\noverride-dependencies = [\n  "other<2"\n]\n',
        "\n[tool.uv.sources.leaf]\n# why\npath = 'x'\n",
        "\n[[tool.uv.sources.leaf]]\npath = 'x'\n",
        "\n[tool.uv.sources]\nleaf.path = 'x'\n",
        "\n[tool]\nuv = { package = false }\n",
    ],
)
def test_layouts_that_tomlkit_tidies_keep_their_meaning_and_comments(layout):
    off = pyproject.without_overrides(pyproject.with_overrides(layout, ["leaf"], {"leaf": WHEEL}))
    assert tomllib.loads(off) == tomllib.loads(layout)
    assert off.count("# why") == layout.count("# why")


@pytest.mark.parametrize("layout", [*LAYOUTS, "\n[tool.uv.sources.other]\npath = 'x'\n\n\n"])
def test_a_section_added_after_ours_keeps_its_comment(layout):
    text, later = f"[project]\n{layout}", "\n# Mine\n[tool.mine]\nkey = 1\n"
    on = pyproject.with_overrides(text, ["leaf", "twig[a]"], {"leaf": WHEEL, "twig": WHEEL})
    assert pyproject.without_overrides(on + later) == text + later
