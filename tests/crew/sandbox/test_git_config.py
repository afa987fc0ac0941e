import subprocess
from pathlib import Path

from groundcrew.config.model import AgentSettings, Config, Settings, WorkspaceSettings
from groundcrew.sandbox.grants import git_config
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.policy import lay_out
from groundcrew.sandbox.runners import runner


def test_without_mounts_the_files_are_hidden_and_the_home_leads_to_copies(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "HAS_NAMESPACES", False)
    home = Path.home()
    home.mkdir()
    (home / ".gitconfig").write_text("[include]\npath = more\n[github]\ntoken = hush")
    (home / "more").write_text("[user]\nname = Me\n[lfs]\nurl = https://hush@host/")
    settings = Settings(WorkspaceSettings(str(tmp_path / "code")))
    config = Config(tmp_path / "crew.config.jsonc", settings, [], AgentSettings())
    folders = (tmp_path / name for name in ("kit", "temp", "task/home"))
    builder = PolicyBuilder(config, {"PATH": "/usr/bin"}, *folders)

    git_config.show(builder)
    policy = builder.policy(tmp_path)

    grants = lay_out(policy.grants).grants
    assert {grants[str(home.resolve() / it)].access for it in (".gitconfig", "more")} == {"hide"}
    listing = ["git", "config", "--includes", "--list", "--file", policy.home.links[".gitconfig"]]
    shown = subprocess.check_output(listing, text=True).splitlines()
    assert shown[1:] == ["user.name=Me", "lfs.url=https://host/"]
