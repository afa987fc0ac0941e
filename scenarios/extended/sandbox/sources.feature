@extended @sandbox
Feature: Confined sources and hooks

  @FENCE-01
  Scenario: A source gets its own secrets and writable paths, and nothing beside them
    Given a file "~/tasks/list.txt" with "before"
    And a file "~/tasks/diary.txt" with "hush-hush"
    And a file "${CONFIG}/secrets.env" with "OWN_TOKEN=own-secret\nOTHER_TOKEN=hush-hush"
    And a file "${STATE}/source-scratch/other/cache" with "hush-hush"
    And the variable "CLOUD_KEY" is "hush-hush"
    And a cloned repo "alpha"
    And the manifest of the source has:
      """yaml
      secrets: [OWN_TOKEN]
      writablePaths: ["~/tasks/list.txt", "~/tasks/missing.txt"]
      """
    And before it answers "list", the source tries:
      """yaml
      - run: echo "$OWN_TOKEN" > ~/tasks/list.txt
      - run: cd; env | cat - tasks/diary.txt ${CONFIG}/secrets.env ${STATE}/source-scratch/other/cache >> tasks/list.txt
      - run: cat ${BASE}/alpha/README.md ${CONFIG}/crew.config.jsonc >> ~/tasks/list.txt
      - write: {"${HOME}/tasks/new.txt": planted, "${CONFIG}/task-sources/fixture/new.txt": planted}
      """
    When the orchestrator ticks
    Then the file "~/tasks/list.txt" contains "OWN_TOKEN=own-secret"
    But the file "~/tasks/list.txt" does not contain "hush-hush"
    And the file "~/tasks/list.txt" does not contain "A repo"
    And the file "~/tasks/list.txt" does not contain "baseDirectory"
    And "~/tasks/new.txt" does not exist
    And "${CONFIG}/task-sources/fixture/new.txt" does not exist

  @FENCE-02
  Scenario: A source that declares no network has none, whatever agents may reach
    Given a loopback server "for-agents"
    And the setting "sandbox.network" is ["${for-agents}"]
    And before it answers "list", the source tries:
      """yaml
      - fetch: http://${for-agents}/
      """
    When the orchestrator ticks
    Then the source was called with "list"
    But the server "for-agents" was never reached

  @FENCE-03
  Scenario: The default todo.txt source works confined, through a link too
    Given a cloned repo "alpha"
    And a file "~/synced/todo.txt" with "Buy milk\nAdd notes repo:alpha id:notes\n"
    And the setting "sources" is null
    And the agent will:
      """yaml
      - commit: {repo: alpha, message: add notes}
      - done: delivered
      """
    When the shell runs "ln -s synced/todo.txt todo.txt"
    And the orchestrator ticks
    Then "todo-txt:notes" is complete as "delivered"
    And the file "~/synced/todo.txt" contains "Buy milk\nAdd notes repo:alpha id:notes run:r_"
    And the file "~/synced/todo.txt" contains " crew:delivered\n"

  @FENCE-06
  Scenario: A source that cannot be started is reported as it is without the sandbox
    Given a file "${CONFIG}/task-sources/crlf/source.json" with "{\"protocolVersion\": 1, \"commands\": {\"list\": \"list\"}}"
    And a file "${CONFIG}/task-sources/crlf/list" with "#!/bin/sh\r\n"
    And the setting "sources" is [{kind: crlf}]
    When the shell runs "chmod +x ${CONFIG}/task-sources/crlf/list"
    And I ask for the status
    Then the output mentions "unavailable" and "cannot run"

  @FENCE-04
  Scenario: A hook gets its worktree and the agents' network, without credentials
    Given a loopback server "allowed"
    And a loopback server "forbidden"
    And a file "~/.config/gh/hosts.yml" with "hush-hush"
    And a file "~/diary.txt" with "hush-hush"
    And the variable "GH_TOKEN" is "hush-hush"
    And the variable "SSH_AUTH_SOCK" is "${ROOT}/private"
    And the settings:
      """yaml
      sandbox: {network: ["${allowed}"]}
      workspace:
        environment: {STAGE: test}
        prepareWorktree: |
          loopback-fetch http://${allowed}/
          loopback-fetch http://${forbidden}/
          { git log -1; env; cat ~/diary.txt ~/.config/gh/hosts.yml; } > seen.txt
          touch ~/planted ../planted ${BASE}/alpha/.git/hooks/planted
          true
      """
    And "TASK-1" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-1}/alpha/seen.txt" contains "STAGE=test"
    And the file "${WORKSPACE:TASK-1}/alpha/seen.txt" contains "seed app.txt"
    And the server "allowed" was reached
    But the file "${WORKSPACE:TASK-1}/alpha/seen.txt" does not contain "hush-hush"
    And the server "forbidden" was never reached
    And "~/planted" does not exist
    And "${WORKSPACE:TASK-1}/planted" does not exist
    And "${BASE}/alpha/.git/hooks/planted" does not exist

  @FENCE-07
  Scenario: A hook cannot touch the task's other worktrees
    Given a cloned repo "acme/web"
    And "TASK-1" has been dispatched with "acme/api"
    And the setting "workspace.prepareWorktree" is "touch prepared ../api/planted; true"
    When I add the repo "acme/web" to "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: acme/api, message: in the first}
      - commit: {repo: acme/web, message: in the second}
      """
    Then "${WORKSPACE:TASK-1}/acme/web/prepared" exists
    But "${WORKSPACE:TASK-1}/acme/api/planted" does not exist
    And the worktree of "acme/api" for "TASK-1" has the commit "in the first"

  @FENCE-05
  Scenario: A hook that fails for want of a host says which, and how to allow it
    Given a loopback server "index"
    And a cloned repo "alpha"
    And a backlog of 1 task for "alpha"
    And the setting "sandbox.network" is []
    And the setting "workspace.prepareWorktree" is "loopback-fetch http://${index}/ 2>/dev/null"
    When I try to start "TASK-1"
    Then it fails
    And the output mentions "denied ${index}" and "sandbox.additionalNetwork"
