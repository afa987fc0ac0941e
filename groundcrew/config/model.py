"""The shape of `crew.config.jsonc`. Its JSON Schema is generated from these types."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, field

from groundcrew.foundation import places

Text = Annotated[str, Meta(min_length=1)]
Milliseconds = Annotated[int, Meta(ge=1, le=2**31)]
Variables = dict[str, str]

PRESET_NAMES = places.preset_names()
if TYPE_CHECKING:
    PresetName = str
else:
    PresetName = Literal[PRESET_NAMES]


class Section(msgspec.Struct, rename="camel", forbid_unknown_fields=True, omit_defaults=True):
    pass


class RepositorySettings(Section):
    url: Annotated[Text, Meta(description="Where `crew worker` clones it from.")] | None = None
    prepare_worktree: Annotated[str, Meta(description="Replaces the general hook.")] | None = None
    verify: Annotated[str, Meta(description="Replaces the general check.")] | None = None
    agent_adds_local_files: (
        Annotated[bool, Meta(description="Replaces the general setting.")] | None
    ) = None
    working_directory: (
        Annotated[str, Meta(description="The subfolder that the agent is to work in.")] | None
    ) = None


class WorkspaceSettings(Section):
    base_directory: Annotated[Text, Meta(description="The folder that holds your clones.")]
    worktree_directory: Annotated[Text, Meta(description="Where workspaces go.")] | None = None
    environment: Annotated[Variables, Meta(description="Variables for hooks and agents.")] = {}
    prepare_worktree: (
        Annotated[str, Meta(description="A shell command run in each new worktree.")] | None
    ) = None
    prepare_timeout_milliseconds: Milliseconds = 1_200_000
    verify: (
        Annotated[str, Meta(description="A shell command that a delivered commit must pass.")]
        | None
    ) = None
    verify_timeout_milliseconds: Milliseconds = 1_800_000
    agent_adds_local_files: Annotated[
        bool, Meta(description="Whether a repo that an agent adds gets its .worktreeinclude files.")
    ] = False
    repositories: dict[str, RepositorySettings] = {}


class BundleSettings(Section):
    kind: Annotated[Text, Meta(description="The bundle's name.")]
    name: Annotated[Text, Meta(description="What crew calls it. Default: the kind.")] | None = None
    sandbox: Annotated[bool, Meta(description="False runs it unconfined.")] = True
    environment: Annotated[Variables, Meta(description="Settings, never secrets.")] = {}
    secrets: Annotated[
        Variables, Meta(description="For a secret of the bundle's, the name that you keep it by.")
    ] = {}
    timeout_milliseconds: Annotated[Milliseconds, Meta(description="For each call.")] = 60_000


class SourceSettings(BundleSettings):
    """Its name starts each of its task ids."""

    agent: Annotated[Text, Meta(description="The profile for tasks that name none.")] | None = None

    @property
    def source_name(self) -> str:
        return self.name or self.kind


class ForgeSettings(BundleSettings):
    """Where crew opens and follows the pull requests of deliveries."""

    review_settle_milliseconds: Annotated[
        int, Meta(ge=0, description="How long reviewers must be silent before the agent is told.")
    ] = 120_000


class ProfileSettings(Section):
    command: (
        Annotated[Text, Meta(description="Shell text, with {{prompt}}, {{model}}, {{sessionId}}.")]
        | None
    ) = None
    resume: Annotated[Text, Meta(description="Like command; reopens a conversation.")] | None = None
    preset: PresetName | None = None
    model: Text | None = None
    effort: Text | None = None
    fallback: (
        Annotated[
            Text, Meta(description="The profile for new tasks while this one is at its limit.")
        ]
        | None
    ) = None
    environment: Variables = {}
    pass_environment: Annotated[
        list[str], Meta(description="Variables of yours that a confined agent may see.")
    ] = []
    pass_logins: Annotated[
        list[Literal["ssh-agent", "https", "gh"]],
        Meta(description="Logins of yours that a confined agent holds, and may use for anything."),
    ] = []


class AgentSettings(Section):
    default: Annotated[Text, Meta(description="The profile for unrouted tasks.")] | None = None
    profiles: dict[str, ProfileSettings] = {}


class OrchestratorSettings(Section):
    maximum_in_progress: Annotated[int, Meta(ge=0, description="Agents at work at once.")] = 4
    poll_interval_milliseconds: Milliseconds = 120_000
    quiet_after_milliseconds: Annotated[
        Milliseconds, Meta(description="How long a screen may stand still before it is flagged.")
    ] = 600_000
    session_limit_percentage: (
        Annotated[
            float,
            Meta(description="A profile that has used this much of its limit takes no new task."),
        ]
        | None
    ) = None


class LimitSettings(Section):
    """For each task. One that is reached pauses the run, and 0 is no limit."""

    minutes: Annotated[float, Meta(ge=0, description="How long its agent may work.")] = 0
    tokens: Annotated[int, Meta(ge=0, le=10**15, description="Cached ones count too.")] = 0
    memory_megabytes: (
        Annotated[int, Meta(ge=0, le=10**9, description="Default: half of the machine's.")] | None
    ) = None


class GitSettings(Section):
    remote: Text = "origin"
    default_branch: Annotated[Text, Meta(description="Default: each repo's own.")] | None = None
    branch_prefix: Text = "crew"
    fetch_timeout_milliseconds: Milliseconds = 60_000


class SandboxSettings(Section):
    read_only_directories: Annotated[list[Text], Meta(description="More for agents to read.")] = []
    network: (
        Annotated[list[Text], Meta(description="Replaces the built-in list of allowed hosts.")]
        | None
    ) = None
    additional_network: Annotated[
        list[Text], Meta(description="More allowed hosts: host, *.host or host:port.")
    ] = []


class PromptSettings(Section):
    initial: (
        Annotated[Text, Meta(description="With {{id}}, {{title}}, {{description}}, {{repos}}.")]
        | None
    ) = None
    prompt_file: Annotated[Text, Meta(description="A file that holds the template.")] | None = None


class LoggingSettings(Section):
    file: Text | None = None


class Settings(Section):
    """The settings of crew."""

    workspace: WorkspaceSettings
    schema: str | None = field(default=None, name="$schema")
    sources: list[SourceSettings] | None = None
    forges: list[ForgeSettings] = []
    agents: AgentSettings | None = None
    orchestrator: OrchestratorSettings = field(default_factory=OrchestratorSettings)
    limits: LimitSettings = field(default_factory=LimitSettings)
    git: GitSettings = field(default_factory=GitSettings)
    presenter: Literal["tmux"] = "tmux"
    sandbox: SandboxSettings = field(default_factory=SandboxSettings)
    prompts: PromptSettings = field(default_factory=PromptSettings)
    logging: LoggingSettings = field(default_factory=LoggingSettings)
    notify: (
        Annotated[Text, Meta(description="A shell command that gets each event as JSON on stdin.")]
        | None
    ) = None


class Config(msgspec.Struct, frozen=True, dict=True):
    """Settings, with the file that they came from and with what they leave out filled in."""

    file: Path
    settings: Settings
    sources: list[SourceSettings]
    agents: AgentSettings

    def resolve(self, path: str) -> Path:
        """`~` is expanded, and a relative path starts at the config file."""
        return Path(os.path.normpath(self.file.parent / os.path.expanduser(path)))

    @cached_property
    def base_directory(self) -> Path:
        return self.resolve(self.settings.workspace.base_directory)

    @cached_property
    def worktree_directory(self) -> Path:
        chosen = self.settings.workspace.worktree_directory
        return self.resolve(chosen) if chosen else self.base_directory / ".groundcrew/worktrees"

    @property
    def log_file(self) -> Path:
        chosen = self.settings.logging.file
        return self.resolve(chosen) if chosen else places.state_home() / "groundcrew.jsonl"
