@catalog @core
Feature: Multi-repo workspaces
  A task has one workspace and one session, with any number of worktrees, named up front or added later.

  @MULTI-01
  Scenario: Two designated repos sit side by side under one session
    Given cloned repos "alpha" and "beta"
    And a backlog of 1 task for "alpha, beta"
    When the orchestrator ticks
    Then "TASK-1" is running with worktrees of "alpha" and "beta"
    And there is 1 session
    And the agent of "TASK-1" was launched 1 time
    And crew itself contacted no forge

  @MULTI-02
  Scenario: One missing repo holds back the whole task
    Given a cloned repo "alpha"
    When I ask for the status
    Then the output does not mention "repo-not-on-disk"
    Given a backlog of 1 task for "alpha, gamma-<unique>"
    When the orchestrator ticks
    Then "TASK-1" is queued as "repo-not-on-disk" because of "gamma-<unique>"
    And the log says that "TASK-1" was skipped as "repo-not-on-disk"
    And nothing is provisioned for "TASK-1"
    And the source heard nothing about "TASK-1"
    And the source has "TASK-1" as ready
    When I ask for the status
    Then the output mentions "TASK-1", "repo-not-on-disk" and "gamma-<unique>"
    And crew itself contacted no forge

  @MULTI-03
  Scenario: A task that names no repo starts in an empty workspace
    Given a cloned repo "alpha"
    And a backlog of 1 task
    When the orchestrator ticks
    Then "TASK-1" is running
    And "TASK-1" has an empty workspace
    And the clone of "alpha" has 0 worktrees
    And crew itself contacted no forge

  @MULTI-04
  Scenario: An agent adds repos, known by its variable, by its task's id or by its folder
    Given cloned repos "alpha", "beta" and "delta"
    And the setting "workspace.prepareWorktree" is "echo ready > prepared.txt"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: {repo: alpha, cwd: "${HOME}"}
      """
    Then "TASK-1" is running with a worktree of "alpha"
    And "${WORKSPACE:TASK-1}/alpha/prepared.txt" exists
    When the agent of "TASK-1" does:
      """yaml
      - repo-add:
          repo: beta
          task: TASK-1
          cwd: ${HOME}
          env: {GROUNDCREW_WORKSPACE: null, GROUNDCREW_TASK_ID: null}
      - repo-add:
          repo: delta
          cwd: alpha
          env: {GROUNDCREW_WORKSPACE: null, GROUNDCREW_TASK_ID: null}
      """
    Then "TASK-1" is running with worktrees of "alpha", "beta" and "delta"
    And "${WORKSPACE:TASK-1}/beta/prepared.txt" exists
    And "${WORKSPACE:TASK-1}/delta/prepared.txt" exists
    And crew itself contacted no forge

  @MULTI-05
  Scenario: Adding a repo that is not cloned exits 2 and changes nothing
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" tries:
      """yaml
      - repo-add: gamma-<unique>
      """
    Then it fails with exit code 2
    And the error output mentions "gamma-<unique>" and "${BASE}"
    And "TASK-1" has an empty workspace
    And "TASK-1" is running
    And the record of "TASK-1" includes:
      """yaml
      repos: []
      """
    And crew itself contacted no forge

  @MULTI-06
  Scenario: Partial work is told repo by repo, and none of it is undone
    Given "TASK-1" has been dispatched with "alpha" and "beta"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/api.txt: new, beta/client.txt: new}
      - commit: {repo: alpha, message: change the <unique> API}
      - commit: {repo: beta, message: start on the <unique> client}
      - artifact: {locator: "https://forge.example/alpha/pull/<unique>", kind: pr, repo: alpha}
      - done: failed
      """
    Then the record of "TASK-1" includes:
      """yaml
      state: complete
      outcome: failed
      artifacts: [{kind: pr, locator: "https://forge.example/alpha/pull/<unique>", repo: alpha}]
      """
    And the "completed" event for "TASK-1" includes:
      """yaml
      outcome: failed
      artifacts: [{kind: pr, locator: "https://forge.example/alpha/pull/<unique>", repo: alpha}]
      """
    And the worktree of "alpha" for "TASK-1" has the commit "change the <unique> API"
    And the worktree of "beta" for "TASK-1" has the commit "start on the <unique> client"
    When I ask for the status of "TASK-1"
    Then the output mentions "change the <unique> API", "start on the <unique> client" and "https://forge.example/alpha/pull/<unique>"
    And crew itself contacted no forge

  @MULTI-07
  Scenario: A document is delivered from a workspace with no repo
    Given a cloned repo "alpha"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://docs.example/<unique>", kind: document}
      - done: delivered
      """
    Then the "completed" event for "TASK-1" includes:
      """yaml
      outcome: delivered
      artifacts: [{kind: document, locator: "https://docs.example/<unique>", repo: null}]
      """
    And the record of "TASK-1" includes:
      """yaml
      outcome: delivered
      repos: []
      """
    And "TASK-1" has no worktree
    And "TASK-1" has no branch
    When I ask for the status of "TASK-1"
    Then the output mentions "https://docs.example/<unique>"
    And the output does not mention "alpha"
    And crew itself contacted no forge

  @MULTI-08
  Scenario: An in-session command outside any task exits 3
    Given a cloned repo "alpha"
    And a backlog of 1 task
    When I try to add the repo "alpha"
    Then it fails with exit code 3
    And the clone of "alpha" has 0 worktrees
    And nothing is provisioned for "TASK-1"
    And the source was never called
    And crew itself contacted no forge
