@catalog @core
Feature: Source packaging
  A source is a folder with a manifest. One that is wrong is named, and harms no other.

  Background:
    Given a cloned repo "alpha"

  @PLUGIN-01
  Scenario: A bundle in the user's folder is listed, checked and used
    Given a source "mine-<unique>"
    And the backlog of "mine-<unique>":
      | id     | repos |
      | MINE-1 | alpha |
    When I list the sources
    Then the output mentions "fixture", "mine-<unique>", "user" and "1"
    And the output mentions "list", "get" and "update"
    When I run the source doctor
    Then the output mentions "fixture" and "mine-<unique>"
    And the source "mine-<unique>" was called
    When the orchestrator ticks
    Then "mine-<unique>:MINE-1" is running with a worktree of "alpha"

  @PLUGIN-02
  Scenario: The user's bundle overrides a shipped one of the same name
    Given a source "mine-<unique>"
    When I list the sources
    Then the output mentions "mine-<unique>", "todo-txt" and "package"
    But the output does not mention "overrides"
    Given a source "todo-txt"
    And the backlog of "todo-txt":
      | id     | repos |
      | MINE-1 | alpha |
    When I list the sources
    Then the output mentions "todo-txt", "user" and "overrides"
    When the orchestrator ticks
    Then "todo-txt:MINE-1" is running with a worktree of "alpha"
    And the source heard "claimed" for "todo-txt:MINE-1"

  @PLUGIN-03
  Scenario: An unsupported protocol version is said out loud, everywhere
    Given I run the doctor
    When I list the sources
    Then the output does not mention "99"
    Given a source "future-<unique>"
    And the manifest of the source "future-<unique>" has:
      """yaml
      protocolVersion: 99
      """
    And the backlog:
      | id     | repos |
      | TASK-A | alpha |
    When I try to list the sources
    Then the output mentions "future-<unique>"
    And a line of the output mentions "99" and "1"
    When I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "future-<unique>"
    And a line of the output mentions "99" and "1"
    When I try to ask for the status
    Then the output mentions "future-<unique>"
    And a line of the output mentions "99" and "1"
    When the orchestrator ticks
    Then "TASK-A" is running with a worktree of "alpha"
    And the source "future-<unique>" was never called

  @PLUGIN-04
  Scenario: A manifest that cannot be parsed is named, and the rest goes on
    Given a file "${CONFIG}/task-sources/broken-<unique>/source.json" with "{ this is not JSON"
    And a backlog of 1 task for "alpha"
    When I list the sources
    Then the output mentions "broken-<unique>/source.json" and "fixture"
    When the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"

  @PLUGIN-05
  Scenario: Leaving out update makes a source read-only, which is no error
    Given a source "mine-<unique>"
    When I list the sources
    Then the output mentions "fixture" and "mine-<unique>"
    But no line of the output mentions "mine-<unique>" and "read-only"
    Given the source "mine-<unique>" is read-only
    When I list the sources
    Then the output mentions "mine-<unique>"
    # A shipped bundle may be read-only too.
    And more lines of the output mention "read-only" than last time
    But no line of the output mentions "fixture" and "read-only"
    When I run the source doctor
    Then the source "mine-<unique>" was never called with "update"
