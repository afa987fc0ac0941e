@extended @sandbox
Feature: Several machines on one backlog

  How they settle a claim is tested in tests/bundles, and with real crews in tests/race.

  Background:
    Given a cloned repo "alpha"

  @MACHINES-01
  Scenario: A machine that is gone is relieved of its task, which then runs here
    Given the only source is a Linear stand-in
    And the tracker has 1 issue
    And the machine "attic-0badcafe" has claimed issue 1
    When I run crew with "relieve attic-0badcafe --dry-run"
    Then the output mentions "Would put linear:ENG-1 back"
    And issue 1 is in "In Progress"
    When I run crew with "relieve attic-0badcafe"
    Then the output mentions "Put linear:ENG-1 back" and "stays on that machine"
    When the orchestrator ticks
    And I run crew with "relieve"
    Then the output mentions "this machine" and "linear:ENG-1"
    But the output does not mention "attic"

  @MACHINES-02
  Scenario: A machine that comes back keeps its work, and does not resume what is another's
    Given the only source is a GitHub stand-in
    And the tracker has 1 issue
    And the orchestrator ticks
    When the agent of "github:acme/alpha#1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      """
    And the machine reboots
    Given the machine "attic-0badcafe" has claimed issue 1
    When the orchestrator ticks
    Then the output mentions "it has gone to attic-0badcafe" and "Its work stays in"
    And "github:acme/alpha#1" is complete as "stopped"
    And the agent of "github:acme/alpha#1" was launched 1 time
    And the file "${WORKSPACE:github:acme/alpha#1}/alpha/notes.md" contains "hello"
    And issue 1 is in "In Progress"

  @MACHINES-03
  Scenario: A delivery is not pushed to the branch of a task that is now another machine's
    Given the only source is a GitHub stand-in
    And a scripted forge
    And the tracker has 1 issue
    And the orchestrator ticks
    And the machine "attic-0badcafe" has claimed issue 1
    When the agent of "github:acme/alpha#1" does:
      """yaml
      - commit: {repo: alpha, message: work}
      - done: delivered
      """
    And the orchestrator ticks
    Then the scripted forge has 0 pull requests
    And the output mentions "not published" and "it has gone to attic-0badcafe"
    And issue 1 is in "In Progress"
