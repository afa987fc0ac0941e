@catalog @core
Feature: Setup and diagnostics
  From nothing to a working config, and a plain answer when something is broken.

  Background:
    Given a cloned repo "alpha"

  @SURFACE-01
  Scenario: A config that init writes in a folder passes doctor and dispatches
    Given crew has no config
    And the scripted agent is installed as "claude"
    And the clone of "alpha" has a commit "never pushed" on "main"
    And a backlog of 1 task for "alpha"
    And I am in the folder "${BASE}"
    When I run init for this folder without questions
    Then "${BASE}/crew.config.jsonc" exists
    When I run the doctor
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" is at "origin/main"
    And the source acknowledged the claim of "TASK-1"

  @SURFACE-02
  Scenario: Doctor names a missing agent, a failing source and a missing base directory
    Given I run the doctor
    When the setting "agents.profiles.scripted.command" is "no-such-agent {{prompt}}"
    And I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "no-such-agent"
    When the setting "agents.profiles.scripted.command" is "scripted-agent {{prompt}}"
    And the source fails with "tracker is down"
    And I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "fixture" and "tracker is down"
    When the source recovers
    And the setting "workspace.baseDirectory" is "${HOME}/no-such-folder"
    And I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "no-such-folder"

  @SURFACE-03
  Scenario: Status still tells what is local when the source is down
    Given "TASK-1" has been dispatched with "alpha"
    And the source fails on "list" with "tracker is down"
    When I ask for the status
    Then it succeeds
    And the output mentions "TASK-1", "running" and "alpha"
    And the output mentions "unavailable" and "tracker is down"
    When the session of "TASK-1" is killed
    And I ask for the status
    Then the output mentions one of "dead" or "stray"

  @SURFACE-04
  Scenario: The log is JSON lines that can be filtered by task
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://forge.example/pull/7", kind: pr}
      - done: delivered
      """
    And the orchestrator ticks
    Then every log line fits the contract
    And every log line about "TASK-1" carries its id

  @SURFACE-05
  Scenario: Init with no questions is all the setup there is
    Given crew has no config
    And the scripted agent is installed as "claude"
    And the clone of "alpha" has a commit "never pushed" on "main"
    And a backlog of 1 task for "alpha"
    And I am in the folder "${BASE}"
    When I run init without questions
    Then the config includes:
      """yaml
      sources: [{kind: fixture}]
      """
    When I am in the folder "~"
    And I run the doctor
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"
    And the worktree of "alpha" for "TASK-1" is at "origin/main"
    And the source acknowledged the claim of "TASK-1"

  @SURFACE-06
  Scenario: Init converts a v1 config and names what it renames or drops
    Given crew has no config
    And a file "${CONFIG}/crew.config.ts" with:
      """
      import type { Config } from "@clipboard-health/groundcrew";

      export default {
        workspace: {
          projectDir: "${BASE}", // where the clones are
          knownRepositories: ["alpha"],
        },
        agents: { default: "scripted", definitions: { scripted: { cmd: "scripted-agent" } } },
        sources: [{ kind: "fixture" }, { kind: "shell", name: "legacy" }],
        local: { runner: "safehouse" },
      } satisfies Config;
      """
    When I run init on a terminal, accepting every default
    Then the output mentions "projectDir", "definitions" and "cmd"
    And the output mentions "knownRepositories", "shell", "runner" and "fixture"
    And the config includes:
      """yaml
      workspace: {baseDirectory: "${BASE}", projectDir: null, knownRepositories: null}
      agents: {default: scripted, profiles: {scripted: {command: "scripted-agent {{prompt}}"}}}
      sources: [{kind: fixture}]
      local: null
      """
    When I run the doctor
    Then it succeeds

  @SURFACE-07
  Scenario: The source doctor really calls each source
    When I run the source doctor
    Then the output mentions "fixture"
    And the source was called with "list"
    When the source crashes with "cannot reach the tracker"
    And I try to run the source doctor
    Then it fails with exit code 1
    And the output mentions "fixture"
