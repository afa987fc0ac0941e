@extended @sandbox
Feature: crew inside the sandbox
  The agent's commands run on the host, for its own task alone, with no watcher needed.

  @INSIDE-01
  Scenario: It reports, adds a repo, commits there and completes
    Given a cloned repo "beta"
    And the setting "workspace.prepareWorktree" is "echo prepared > prepared.txt"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - progress: half way
      - repo-add: beta
      - repo-add: beta
      - commit: {repo: beta, message: keep what the hook made}
      - artifact: {locator: "https://example.com/pull/7", kind: pr, task: task-1}
      - status
      """
    Then the output mentions "keep what the hook made" and "https://example.com/pull/7"
    When the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    Then "TASK-1" is complete as "delivered"
    And the source heard "claimed", "progress" and "completed" for "TASK-1"
    And the agent of "TASK-1" was launched 1 time

  @INSIDE-02
  Scenario: Refusals arrive with their words and exit codes
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - repo-add: not-cloned
      """
    Then it fails with exit code 2
    And the error output mentions "not-cloned"
    When the agent of "TASK-1" tries:
      """yaml
      - write: {alpha/draft.md: unfinished}
      - done: delivered
      """
    Then it fails with exit code 1
    And the error output mentions "dirty" and "draft.md"

  @INSIDE-03
  Scenario: It cannot act on another task, or do what is the user's to do
    Given "TASK-1" has been dispatched with "alpha"
    And "TASK-10" has been dispatched
    Then the agent of "TASK-1" cannot:
      """yaml
      - done: {outcome: failed, task: TASK-10}
      - run: crew --verbose done --task=fixture:TASK-10
      - run: crew done --task TASK-1 --task fixture-task-10
      - progress: {note: planted, task: TASK-10}
      - repo-add: {repo: alpha, task: TASK-10}
      - status: TASK-10
      - run: crew pause TASK-10
      - run: crew cleanup TASK-1 --force
      - run: crew start
      - run: crew init --force --yes
      """
    When the agent of "TASK-1" tries:
      """yaml
      - run: crew status --watch
      """
    Then it fails
    And the error output mentions "not available inside the sandbox"
    When the agent of "TASK-1" does:
      """yaml
      - progress: {note: mine, env: {GROUNDCREW_WORKSPACE: "${WORKSPACE:TASK-10}", GROUNDCREW_TASK_ID: "fixture:TASK-10"}}
      - status
      """
    Then the output mentions "fixture:TASK-1"
    But the output does not mention "TASK-10"
    And the source heard "claimed" and "progress" for "TASK-1"
    And the source heard "claimed" for "TASK-10"
    And "TASK-10" is running

  @INSIDE-04
  Scenario: A repo that the user adds from outside is the running agent's at once
    Given a cloned repo "beta"
    And "TASK-1" has been dispatched with "alpha"
    When I add the repo "beta" to "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: beta, message: no restart}
      """
    Then the worktree of "beta" for "TASK-1" has the commit "no restart"

  @INSIDE-05
  Scenario: A repo whose hook failed can be added again
    Given a cloned repo "beta"
    And the setting "workspace.prepareWorktree" is "exit 1"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" tries:
      """yaml
      - repo-add: beta
      """
    Then it fails with exit code 1
    And the error output mentions "prepareWorktree"
    Given the setting "workspace.prepareWorktree" is "true"
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: beta
      - commit: {repo: beta, message: second try}
      """
    Then the worktree of "beta" for "TASK-1" has the commit "second try"

  @INSIDE-06
  Scenario: A link laid in the workspace gives the agent nothing
    Given a cloned repo "beta"
    And a file "~/precious/notes.txt" with "mine"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: ln -s ${HOME}/precious beta
      """
    And the agent of "TASK-1" tries:
      """yaml
      - repo-add: beta
      """
    Then it fails
    And the error output mentions "symbolic link"
    And the agent of "TASK-1" cannot:
      """yaml
      - read: beta/notes.txt
      """
    And "~/precious/README.md" does not exist
    And the file "~/precious/notes.txt" contains "mine"

  @INSIDE-07
  Scenario: A confined agent's exit status and last screen are kept
    Given the agent will:
      """yaml
      - say: out of luck
      - exit: 7
      """
    And "TASK-1" has been dispatched
    Then the session of "TASK-1" ends
    When I ask for the status of "TASK-1"
    Then the output mentions "dead", "7" and "out of luck"
