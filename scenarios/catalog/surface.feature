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
    When the setting "agents.profiles.scripted.command" is "no-agent-<unique> {{prompt}}"
    And I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "no-agent-<unique>"
    When the setting "agents.profiles.scripted.command" is "scripted-agent {{prompt}}"
    And the source fails with "tracker <unique> is down"
    And I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "fixture" and "tracker <unique> is down"
    When the source recovers
    And the setting "workspace.baseDirectory" is "${HOME}/no-folder-<unique>"
    And I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "no-folder-<unique>"

  @SURFACE-03
  Scenario: Status still tells what is local when the source is down
    Given "TASK-1" has been dispatched with "alpha"
    When I ask for the status
    Then the output does not mention "unavailable"
    Given the source fails on "list" with "tracker <unique> is down"
    When I ask for the status
    Then the output mentions "TASK-1" and "running"
    And the output mentions one of "alpha", "crew/fixture-task-1" or "worktrees/fixture-task-1"
    And the output mentions "unavailable" and "tracker <unique> is down"
    But the output does not mention "dead" or "stray"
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
    Given a source "mine-<unique>"
    And crew has no config
    And a file "${CONFIG}/crew.config.ts" with:
      """
      import type { Config } from "@clipboard-health/groundcrew";

      export default {
        workspace: {
          projectDir: "${BASE}", // where the clones are
          knownRepositories: ["alpha"],
        },
        agents: { default: "scripted", definitions: { scripted: { cmd: "scripted-agent" } } },
        sources: [{ kind: "mine-<unique>" }, { kind: "shell", name: "legacy" }],
        local: { runner: "safehouse" },
      } satisfies Config;
      """
    When I run init on a terminal, accepting every default
    Then the output mentions "projectDir", "definitions" and "cmd"
    And the output mentions "knownRepositories", "shell", "runner" and "mine-<unique>"
    But the output does not mention "worktreeDir" or "resumeArgs"
    And the config includes:
      """yaml
      workspace: {baseDirectory: "${BASE}", projectDir: null, knownRepositories: null}
      agents: {default: scripted, profiles: {scripted: {command: "scripted-agent {{prompt}}"}}}
      sources: [{kind: mine-<unique>}]
      local: null
      """
    When I try to run the doctor
    Then it succeeds

  @SURFACE-07
  Scenario: The source doctor really calls each source
    Given a source "mine-<unique>"
    When I run the source doctor
    Then the output mentions "fixture" and "mine-<unique>"
    And the source was called with "list"
    And the source "mine-<unique>" was called with "list"
    When the source "mine-<unique>" crashes with "cannot reach the tracker"
    And I try to run the source doctor
    Then it fails with exit code 1
    And the output mentions "mine-<unique>"
