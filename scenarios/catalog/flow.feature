@catalog @core
Feature: Artifacts and the source contract
  crew passes on what the agent reports and shows what git shows. It asks no forge and infers nothing.

  @FLOW-01
  Scenario: A commit that nobody reported is observed, and no more
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: add <unique>}
      """
    And I ask for the status of "TASK-1"
    Then the output mentions "observed" and "add <unique>"
    And the output does not mention "http" or "https"
    And the record of "TASK-1" includes:
      """yaml
      state: running
      artifacts: []
      """
    And crew itself contacted no forge

  @FLOW-02
  Scenario: Artifacts of several kinds reach the source unchanged
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://forge.example/pull/<unique>", kind: pr}
      - artifact: {locator: OPS-42, kind: ticket}
      - artifact: {locator: notes/plan.md, kind: file}
      - done: delivered
      """
    Then the "completed" event for "TASK-1" includes:
      """yaml
      artifacts:
        - {kind: pr, locator: "https://forge.example/pull/<unique>"}
        - {kind: ticket, locator: OPS-42}
        - {kind: file, locator: notes/plan.md}
      """
    And crew itself contacted no forge

  @FLOW-03
  Scenario: A rejected claim provisions nothing
    Given a cloned repo "alpha"
    And the backlog:
      | id            | repos |
      | TASK-<unique> | alpha |
    When I ask for the status
    Then the output does not mention "claim-rejected"
    Given the source rejects claims with "taken by another runner"
    When the orchestrator ticks
    Then the source heard "claimed" for "TASK-<unique>"
    And "TASK-<unique>" is queued as "claim-rejected"
    And nothing is provisioned for "TASK-<unique>"
    And the source has "TASK-<unique>" as ready
    And the log says that "TASK-<unique>" was skipped as "claim-rejected"
    When I ask for the status
    Then the output mentions "TASK-<unique>" and "claim-rejected"
    And crew itself contacted no forge

  # FLOW-04, on progress notes, is reserved: the specification has no command that sends one.

  @FLOW-05
  Scenario: Whether a delivered task is done is the source's business
    Given "TASK-1" has been dispatched with "alpha"
    When I ask for the status of "TASK-1"
    Then the output does not mention "delivered"
    When the agent of "TASK-1" does:
      """yaml
      - artifact: {locator: "https://forge.example/pull/<unique>", kind: pr}
      - done: delivered
      """
    Then the source has had no call since "TASK-1" completed
    When the orchestrator ticks
    Then the source has "TASK-1" as in-review
    And the source has had no "get" call since "TASK-1" completed
    And the source heard "claimed" and "completed" for "TASK-1"
    When I ask for the status of "TASK-1"
    Then the output mentions "delivered" and "https://forge.example/pull/<unique>"
    And crew itself contacted no forge

  @FLOW-06
  Scenario: In a task's whole life, only the agent talks to the forge
    Given a cloned repo "beta"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: beta
      - commit: {repo: alpha, message: add notes}
      - gh: pr create --fill
      - artifact: {locator: "https://forge.example/pull/7", kind: pr, repo: alpha}
      - done: delivered
      """
    And I ask for the status
    And I ask for the status of "TASK-1"
    And the orchestrator ticks
    And I clean up "TASK-1" by force
    Then the source heard "claimed" and "completed" for "TASK-1"
    And the agent called gh 1 time
    But crew itself contacted no forge
