@extended @core
Feature: A repo with a fault
  What would fail every launch is found before the claim, so that no task fails at its source for it.

  Background:
    Given a cloned repo "alpha"

  @FAULT-01
  Scenario Outline: The tick, its dry run and status name the fault, and the task starts once it is mended
    Given a backlog of 1 task for "alpha"
    And the shell runs "<fault>" in "${BASE}/alpha"
    When the orchestrator ticks as a dry run
    Then a line of the output mentions "TASK-1", "waits" and "<words>"
    When I ask for the status
    Then the output mentions "ineligible" and "<words>"
    When the orchestrator ticks
    Then "TASK-1" is queued as "ineligible" because of "<words>"
    And the source heard nothing about "TASK-1"
    When the shell runs "<mending>" in "${BASE}/alpha"
    And the orchestrator ticks
    Then "TASK-1" is running with a worktree of "alpha"

    Examples:
      | fault                                           | words            | mending                 |
      | git branch crew                                 | git.branchPrefix | git branch -m crew mine |
      | git switch -qc crew/fixture-task-1              | checked out      | git switch -q main      |
      | mkdir -p .groundcrew; echo { > .groundcrew/config.json | config.json | rm -r .groundcrew     |

  @FAULT-02
  Scenario: A faulty repo takes no slot from the others
    Given a cloned repo "beta"
    And the shell runs "git branch crew" in "${BASE}/alpha"
    And the setting "orchestrator.maximumInProgress" is 1
    And the backlog:
      | id     | repos |
      | TASK-1 | alpha |
      | TASK-2 | beta  |
    When the orchestrator ticks
    Then "TASK-2" is running with a worktree of "beta"
    And nothing is provisioned for "TASK-1"

  @FAULT-03
  Scenario Outline: A fetch that trips over something in the clone still gives a fresh start
    Given the remote of "alpha" has a commit "landed a minute ago" on "main"
    And the shell runs "<obstacle>" in "${BASE}/alpha/.git"
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then the worktree of "alpha" for "TASK-1" has the commit "landed a minute ago"
    And the log has a "fetch_obstructed" warning
    When I ask for the status
    Then the output mentions "no commits"

    Examples:
      | obstacle                            |
      | touch refs/remotes/origin/main.lock |
      | touch refs/heads/emptied-by-a-crash |

  @FAULT-04
  Scenario: If the remote has more and the clone cannot take it, no agent starts on the old commit
    Given the remote of "alpha" has a commit "landed a minute ago" on "main"
    And the shell runs "git config fetch.unpackLimit 1 && rmdir objects/pack && touch objects/pack" in "${BASE}/alpha/.git"
    And a backlog of 1 task for "alpha"
    When I try to start "TASK-1"
    Then it fails with exit code 1
    And the output mentions "cannot fetch"
    And "TASK-1" has no session
