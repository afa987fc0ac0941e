@extended @core
Feature: Init, conversion from v1, doctor and upgrade

  Background:
    Given a cloned repo "alpha"
    And the scripted agent is installed as "claude"

  @INIT-01
  Scenario: Init asks, puts a wrong answer right, and says which secret to set where
    Given crew has no config
    And the scripted agent is installed as "codex"
    And the manifest of the source has:
      """yaml
      description: The team's tracker
      secrets: [TRACKER_TOKEN]
      setup: {TRACKER_SITE: the address of your site}
      """
    When I run init on a terminal, answering:
      | question                 | answer          |
      | holds your clones        | dev             |
      | Names or numbers         | fixtrue         |
      | Did you mean fixture     | FIXTURE         |
      | the address of your site | tracker.example |
      | Name or number           | 2               |
    Then the output mentions "The team's tracker", "TRACKER_TOKEN" and "secrets.env"
    And the config includes:
      """yaml
      $schema: ./crew.config.schema.json
      workspace: {baseDirectory: ~/dev}
      sources: [{kind: fixture, environment: {TRACKER_SITE: tracker.example}}]
      agents: {default: codex, profiles: {claude: {}, codex: {}}}
      """
    And the file "${CONFIG}/crew.config.schema.json" contains "baseDirectory"

  @INIT-02
  Scenario: With no bundle and no clones here, init takes todo.txt and guesses the base aloud
    Given crew has no config
    And "${CONFIG}/task-sources" is deleted
    And I am in the folder "~/elsewhere"
    When I run init without questions
    Then the output mentions "${BASE}" and "todo.txt"
    And the config includes:
      """yaml
      sources: [{kind: todo-txt}]
      """
    When I try to run the doctor
    Then it succeeds

  @INIT-03
  Scenario: Nothing is written by a dry run, or when there is nobody to ask
    Given crew has no config
    When I run init without questions as a dry run
    Then the output mentions "baseDirectory"
    When I try to run init
    Then it fails with exit code 1
    And the error output mentions "--yes"
    And "${CONFIG}/crew.config.jsonc" does not exist
    And "${CONFIG}/crew.config.schema.json" does not exist

  @INIT-04
  Scenario: A config is replaced only by force, and a copy is kept
    When I try to run init without questions
    Then it fails with exit code 1
    And the file "${CONFIG}/crew.config.jsonc" contains "scripted"
    When I run init without questions by force
    Then the file "${CONFIG}/crew.config.jsonc" does not contain "scripted"
    And the file "${CONFIG}/crew.config.jsonc.bak" contains "scripted"

  @INIT-05
  Scenario: A config that came with a folder counts once it is accepted, and never in a workspace
    Given "TASK-1" has been dispatched
    And a file "~/project/crew.config.jsonc" with "{workspace: {baseDirectory: '../dev'}, sources: []}"
    And I am in the folder "~/project"
    When I run the doctor
    Then the output mentions "ignoring" and "crew init --local"
    When I run init for this folder
    And I run the doctor
    Then a line of the output mentions "ok" and "${HOME}/project/crew.config.jsonc"
    When I am in the folder "${WORKSPACE:TASK-1}"
    And I try to run init for this folder without questions
    Then it fails with exit code 1
    And "${WORKSPACE:TASK-1}/crew.config.jsonc" does not exist

  @INIT-06
  Scenario: A v1 config stops other commands, and is converted without being run
    Given crew has no config
    And a backlog of 1 task for "alpha"
    And a file "~/crew.config.mjs" with:
      """
      import { writeFileSync } from "node:fs";
      writeFileSync("${HOME}/ran", "");
      export default {
        workspace: { projectDir: "dev" },
        orchestrator: { maximumInProgress: Number(process.env.SLOTS) },
        sources: [{ kind: "fixture" }],
        agents: {
          default: "bot",
          definitions: { bot: { cmd: "scripted-agent", preLaunch: "export MOOD='calm'" } },
        },
        prompts: { initial: "Please do {{task}}" },
      };
      """
    When I try to ask for the status
    Then it fails with exit code 1
    And the error output mentions "crew init"
    When I run init
    Then a line of the output mentions "computed", "orchestrator.maximumInProgress" and "line 5"
    And a line of the output mentions "MOOD" and "workspace.environment"
    And "~/ran" does not exist
    When the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the agent of "TASK-1" was given "Please do fixture:TASK-1"
    And the environment of the agent of "TASK-1" includes:
      """yaml
      MOOD: calm
      """

  @INIT-07
  Scenario: A mistyped folder is asked about, not created, and the answer is read as a shell would
    Given crew has no config
    When I run init on a terminal, answering:
      | question          | answer      |
      | holds your clones | ~/dve       |
      | holds no clone    | "$HOME/dev" |
      | Names or numbers  | fixture     |
    Then the config includes:
      """yaml
      workspace: {baseDirectory: ~/dev}
      """
    And "~/dve" does not exist

  @INIT-08
  Scenario: A v1 config from another machine is converted, though its folder cannot be made here
    Given crew has no config
    And a file "~/crew.config.ts" with "export default {workspace: {projectDir: '/dev/null/dev'}}"
    When I run init without questions
    Then a line of the output mentions "/dev/null/dev" and "workspace.baseDirectory"
    And the file "${CONFIG}/crew.config.jsonc" contains "/dev/null/dev"

  @DOCTOR-01
  Scenario: What does no harm is a warning, and doctor passes without starting an agent
    Given the setting "orchestrator.sessionLimitPercentage" is 0.85
    And a file "${STATE}/runs/v1-task.json" with "{}"
    And a file "${CONFIG}/secrets.env" with "TOKEN=hunter2"
    And the shell runs "chmod 644 ${CONFIG}/secrets.env"
    And a program "scripted-agent" that runs "touch ${HOME}/started"
    When I run the doctor
    Then a line of the output mentions "sessionLimitPercentage" and "write 85"
    And a line of the output mentions "unrecognized state file" and "v1-task.json"
    And a line of the output mentions "chmod 600" and "secrets.env"
    And a line of the output mentions "sandbox" and "off"
    And the output does not mention "hunter2"
    And "~/started" does not exist

  @DOCTOR-02
  Scenario: One run names every problem
    Given a program "tmux" that runs "echo out of order >&2; exit 1"
    And the setting "prompts.promptFile" is "no-such-prompt.md"
    And the setting "sandbox.additionalNetwork" is ["not a host"]
    And the manifest of the source has:
      """yaml
      secrets: [TRACKER_TOKEN]
      prerequisites: [no-such-tool]
      """
    And the source fails with "who are you?"
    When I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "out of order", "no-such-prompt.md", "not a host" and "no-such-tool"
    And a line of the output mentions "fail", "TRACKER_TOKEN" and "secrets.env"

  @DOCTOR-03
  Scenario: A broken config is a finding like any other, in JSON too
    Given the setting "orchestrater" is {}
    When I try to run the doctor as JSON
    Then it fails with exit code 1
    And the JSON output includes:
      """yaml
      version: 1
      ok: false
      checks:
        - {name: config, status: fail}
        - {name: git, status: ok}
        - {name: tmux, status: ok}
        - {name: sandbox, status: warn}
      """
    And the output mentions "Did you mean orchestrator"

  @DOCTOR-04
  Scenario: The source doctor tries get as well, and writes nothing to a source
    Given a backlog of 1 task
    And the source fails on "get" with "no such endpoint"
    When I try to run the source doctor
    Then it fails with exit code 1
    And a line of the output mentions "fixture", "get" and "no such endpoint"
    And the source was never called with "update"

  @DOCTOR-05
  Scenario: Doctor warns of a config under which tasks would wait, or be told nonsense
    Given a file "${CONFIG}/crew.config.jsonc" with:
      """
      {
        "workspace": {"baseDirectory": "${BASE}"},
        "agents": {"profiles": {"mine": {"command": "claude --cwd {{worktree}} {{prompt}}"}}},
        "prompts": {"initial": "Do {{titel}}"}
      }
      """
    When I run the doctor
    Then a line of the output mentions "warn", "agents.default" and "mine"
    And a line of the output mentions "warn", "agent mine" and "{{worktree}}"
    And a line of the output mentions "warn", "prompt" and "{{titel}}"

  @UPGRADE-01
  Scenario: Upgrade names a place to install from, never just a name
    Given a program "uv" that runs "touch ${HOME}/ran"
    And a program "pipx" that runs "touch ${HOME}/ran"
    When I run crew with "upgrade --dry-run"
    Then a line of the output mentions "Would run", "install" and "/"
    And "~/ran" does not exist
