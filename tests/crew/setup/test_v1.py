import pytest

from groundcrew.foundation.errors import CrewError
from groundcrew.setup.v1.convert import convert_file


@pytest.fixture
def convert(tmp_path):
    def run(body, *, whole=False, into=tmp_path):
        file = tmp_path / "crew.config.ts"
        text = body if whole else f"export default {{ {body} }} satisfies Config;"
        file.write_bytes(text.encode())
        document, notes = convert_file(file, into / "crew.config.jsonc")
        return document, [f"{note.action} {note.key}: {note.detail}" for note in notes]

    return run


def headings(notes):
    return {note.partition(":")[0] for note in notes}


def test_every_row_of_the_table(convert):
    document, notes = convert("""
      workspace: {
        projectDir: "~/dev", worktreeDir: '/trees', // a comment
        knownRepositories: ["a", { name: "acme/b.js", hooks: { prepareWorktree: `npm ci` } }],
      },
      defaults: { hooks: { prepareWorktree: "make setup" } },
      agents: { default: "mine", definitions: {
        claude: { color: "#fff", usage: { codexbar: { provider: "x" } } },
        "mine": { cmd: "bot -y", resumeArgs: "--continue", preLaunch: "export A=1",
                  preLaunchEnv: ["A"], sandbox: { agent: "x" } },
      } },
      sources: [{ kind: "jira", name: "work" }, { kind: "shell", name: "old", commands: {} }],
      workspaceKind: "cmux",
      local: { runner: "safehouse", readOnlyDirs: ["~/notes"] },
      git: { remote: "up" }, orchestrator: { pollIntervalMilliseconds: 30_000 },
      prompts: { initial: "Do {{task}} in {{worktree}}" }, logging: { file: "~/crew.log" },
    """)
    assert document == {
        "workspace": {
            "baseDirectory": "~/dev",
            "worktreeDirectory": "/trees",
            "prepareWorktree": "make setup",
            "repositories": {"acme/b.js": {"prepareWorktree": "npm ci"}},
            "environment": {"A": "1"},
        },
        "agents": {
            "default": "mine",
            "profiles": {
                "claude": {},
                "mine": {"command": "bot -y {{prompt}}", "resume": "bot -y --continue {{prompt}}"},
            },
        },
        "sources": [{"kind": "jira", "name": "work"}],
        "presenter": "tmux",
        "sandbox": {"readOnlyDirectories": ["~/notes"]},
        "git": {"remote": "up"},
        "orchestrator": {"pollIntervalMilliseconds": 30000},
        "prompts": {"initial": "Do {{id}} in {{worktree}}"},
        "logging": {"file": "~/crew.log"},
    }
    assert headings(notes) >= {
        "renamed workspace.projectDir",
        "renamed workspace.worktreeDir",
        "dropped workspace.knownRepositories",
        "moved workspace.knownRepositories[1].hooks.prepareWorktree",
        "renamed defaults.hooks.prepareWorktree",
        "renamed agents.definitions.mine.cmd",
        "renamed agents.definitions.mine.resumeArgs",
        "moved agents.definitions.mine.preLaunch",
        "dropped agents.definitions.mine.preLaunchEnv",
        "dropped agents.definitions.mine.sandbox.agent",
        "dropped agents.definitions.claude.color",
        "dropped agents.definitions.claude.usage.codexbar.provider",
        "kept source work",
        "dropped sources[1]",
        "renamed workspaceKind",
        "renamed local.readOnlyDirs",
        "dropped local.runner",
        "review prompts.initial",
    }


@pytest.mark.parametrize(
    "form",
    [
        'import type { Config } from "x";\nexport default VALUE satisfies Config;',
        "\ufeff/* a */\r\nexport default (VALUE as const)\r\n",
        "const config: Config = VALUE;\nexport default config;",
        "module.exports = VALUE",
    ],
)
def test_forms_of_export(convert, form):
    document, _ = convert(form.replace("VALUE", '{ git: { remote: "é" } }'), whole=True)
    assert document["git"] == {"remote": "é"}


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (r"""'it\'s "so"'""", 'it\'s "so"'),
        (r'"\x41\u00e9\u{1F600}\\u{41}"', "Aé😀\\u{41}"),
        ("`a\r\nb \\${x} \\``", "a\nb ${x} `"),
    ],
)
def test_strings_mean_what_javascript_says(convert, written, meant):
    assert convert(f"prompts: {{ initial: {written} }}")[0]["prompts"]["initial"] == meant


@pytest.mark.parametrize(
    ("body", "key"),
    [
        ("workspace: { projectDir: join(home, 'x') }", "workspace.projectDir"),
        ("workspace: { projectDir: `${home}/x` }", "workspace.projectDir"),
        ("workspace: { projectDir }", "workspace.projectDir"),
        ("workspace: shared", "workspace"),
        ("workspace: { ...shared }", "workspace.(...shared)"),
        ("orchestrator: { maximumInProgress: 2 * 2 }", "orchestrator.maximumInProgress"),
        ("local: { readOnlyDirs: [...more] }", "local.readOnlyDirs[0]"),
        ("agents: { definitions: { [name]: {} } }", "agents.definitions.([name])"),
        ("agents: { definitions: { bot: { cmd: find() } } }", "agents.definitions.bot.cmd"),
    ],
)
def test_computed_values_are_reported_and_left_out(convert, body, key):
    document, notes = convert(body)
    assert f"computed {key}" in headings(notes)
    assert document == {"sources": [{"kind": "linear"}]}


def test_computed_sources_do_not_turn_into_linear(convert):
    assert convert("sources: pick()")[0] == {}


@pytest.mark.parametrize(
    ("script", "variables"),
    [
        (
            "export A=1; export B='x $y' && export C=\\\"a b\\\"\\n",
            {"A": "1", "B": "x $y", "C": "a b"},
        ),
        ("export A=$(cat key)", None),
        ('export A=\\"$HOME\\"', None),
        ("export A=~/x", None),
        ("export A=1; source .env", None),
    ],
)
def test_only_literal_exports_move(convert, script, variables):
    document, notes = convert(
        f'agents: {{ definitions: {{ claude: {{ preLaunch: "{script}" }} }} }}'
    )
    assert document.get("workspace", {}).get("environment") == variables
    action = "moved" if variables else "dropped"
    assert f"{action} agents.definitions.claude.preLaunch" in headings(notes)


def test_a_secret_is_neither_copied_nor_printed(convert):
    document, notes = convert(
        "agents: { definitions: { claude: { preLaunch: 'export GH_TOKEN=hunter2' } } }"
    )
    assert "hunter2" not in repr((document, notes))
    assert document["agents"]["profiles"]["claude"] == {"passEnvironment": ["GH_TOKEN"]}


def test_agents_keep_values_that_they_disagree_on(convert):
    document, _ = convert("""agents: { definitions: {
        claude: { preLaunch: "export A=1" }, codex: { preLaunch: "export A=2" } } }""")
    assert document["workspace"]["environment"] == {"A": "1"}
    assert document["agents"]["profiles"]["codex"] == {"environment": {"A": "2"}}


def test_what_v2_cannot_take_is_dropped_by_name(convert):
    document, notes = convert("""
        git: { shallow: true }, orchestrator: { maximumInProgress: "many" },
        agents: { default: "any", definitions: { cursor: {}, codex: { disabled: true } } }""")
    assert document == {"sources": [{"kind": "linear"}]}
    assert headings(notes) - {"kept source linear"} == {
        "dropped git.shallow",
        "dropped orchestrator.maximumInProgress",
        "dropped agents.default",
        "dropped agents.definitions.cursor",
        "dropped agents.definitions.codex",
    }


def test_a_relative_path_still_means_the_same_place(convert, tmp_path):
    document, _ = convert("workspace: { projectDir: 'repos' }", into=tmp_path / "elsewhere")
    assert document["workspace"]["baseDirectory"] == str(tmp_path / "repos")


def test_a_prompt_file_with_the_old_placeholder_is_taken_in_and_left_alone(convert, tmp_path):
    (tmp_path / "prompt.md").write_text("Do {{task}}")
    document, _ = convert("prompts: { promptFile: 'prompt.md' }")
    assert document["prompts"] == {"initial": "Do {{id}}"}
    assert (tmp_path / "prompt.md").read_text() == "Do {{task}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "export default {\n  git: { remote: 'a' 'b' },\n}",
            r"crew.config.ts:2: this is not valid",
        ),
        ("export default build()", "without running it"),
        ("", "has no `export default"),
    ],
)
def test_an_unreadable_file_says_why(convert, text, message):
    with pytest.raises(CrewError, match=message):
        convert(text, whole=True)


def test_a_config_that_is_also_a_named_export(convert):
    text = 'export const config: Config = { git: { remote: "up" } };\nexport default config;'
    assert convert(text, whole=True)[0]["git"] == {"remote": "up"}


def test_later_changes_to_the_config_are_reported(convert):
    _, notes = convert(
        """const config = { git: { remote: "up" } };
        console.log("config");
        if (process.env.CI) { config.git.remote = "ci"; }
        export default config;""",
        whole=True,
    )
    [computed] = [note for note in notes if note.startswith("computed")]
    assert "line 3" in computed
