@extended @sandbox
Feature: A worker of a fleet
  `make test-fleet` takes several through the same in namespaces of their own, as pods are.

  Background:
    Given crew is on the PATH

  @WORKER-01
  Scenario: It pauses its agents as it stops, and its next start resumes those and no others
    Given "WORKING" has been dispatched
    And "HELD" has been dispatched
    And I pause "HELD"
    When I run "crew worker" in the background as "first"
    And I wait for "first" to print "working with"
    And I send SIGTERM to "first"
    And I wait for "first" to end
    Then it succeeds
    And the output mentions "1 agent paused"
    And "WORKING" is paused
    And there are 0 sessions
    When I try to run crew with "worker --health"
    Then the output mentions "no worker is running"
    Given a file "${STATE}/sessions/fixture-held/sandbox/address" with "/proc/7/fd/5 4026532000"
    When I run "crew worker" in the background as "second"
    Then the agent of "WORKING" was launched 2 times
    And the agent of "WORKING" was given "--resume"
    And "HELD" is paused
    And the source got 2 "claimed" events
    And "${STATE}/sessions/fixture-held/sandbox/address" does not exist

  @WORKER-02
  Scenario: It clones what its config lists, confines whatever it is told, and retries a clone
    Given a cloned repo "alpha"
    And the variable "GROUNDCREW_SANDBOX" is "off"
    And the source is configured with:
      """yaml
      sandbox: false
      """
    And the setting "workspace.repositories.acme/api.url" is "${BASE}/alpha"
    And the setting "workspace.repositories.late.url" is "${BASE}/not-yet"
    And the backlog:
      | id     | repos    |
      | TASK-1 | late     |
      | TASK-2 | acme/api |
    When I run "crew worker" in the background as "worker"
    And I wait for "worker" to print "could not clone late"
    Then "TASK-2" is running
    And "${STATE}/sessions/fixture-task-2/sandbox/address" exists
    And "TASK-1" is queued as "repo-not-on-disk"
    And "${BASE}/late" does not exist
    When I ask for the status as JSON
    Then the output does not contain "\"off\""
    When I run crew with "worker --health"
    Given a link "${BASE}/not-yet" to "${BASE}/alpha"
    Then "TASK-1" is running

  @WORKER-03
  Scenario: Where the sandbox cannot start, it claims nothing, whatever the environment says
    Given a backlog of 1 task
    And the variable "GROUNDCREW_SANDBOX" is "off"
    And a program "bwrap" that runs "echo No permissions to create a namespace >&2; exit 1"
    When I try to run crew with "worker"
    Then it fails with exit code 1
    And the output mentions "sandbox cannot start" and "never runs without it"
    And the source was never called

  @WORKER-04 @long
  Scenario: A person can keep down a run that the worker paused
    Given "TASK-1" has been dispatched
    When I run "crew worker" in the background as "worker"
    And I wait for "worker" to print "working with"
    And I send SIGTERM to "worker"
    And I wait for "worker" to end
    And I pause "TASK-1"
    And the orchestrator ticks
    Then "TASK-1" is paused

  @WORKER-05 @long
  Scenario: Stopped in the middle of a hook, it runs the task at its next start
    Given a cloned repo "alpha"
    And the setting "workspace.prepareWorktree" is "sleep 600"
    And the only source is a GitHub stand-in
    And the tracker has 1 issue
    When I run "crew worker" in the background as "first"
    And I wait for "first" to print "sleep 600"
    And I send SIGTERM to "first"
    And I wait for "first" to end
    Then it succeeds
    When the setting "workspace.prepareWorktree" is "true"
    And I run "crew worker" in the background as "second"
    Then the agent of "github:acme/alpha#1" was launched 1 time

  @WORKER-06 @long
  Scenario: An agent that outlived a killed worker stays down when a person ends it
    Given a backlog of 1 task
    When I run "crew worker" in the background as "first"
    Then "TASK-1" is running
    When I send SIGKILL to "first"
    And I wait for "first" to end
    And I run "crew worker" in the background as "second"
    And I wait for "second" to print "working with"
    And the session of "TASK-1" is killed
    And the orchestrator ticks
    Then the log has a "agent_dead" warning for "TASK-1"
    And the agent of "TASK-1" was launched 1 time

  @WORKER-07 @long
  Scenario: A kill leaves no half clone, and the next start makes a whole one
    Given a cloned repo "alpha"
    And the variable "GIT_SSH_COMMAND" is "touch ~/began; sleep 600 #"
    And the setting "workspace.repositories.api.url" is "slow.invalid:api"
    And a backlog of 1 task for "api"
    When I run "crew worker" in the background as "first"
    Then "~/began" exists
    When I send SIGKILL to "first"
    And I wait for "first" to end
    Then "${BASE}/api" does not exist
    When the setting "workspace.repositories.api.url" is "${BASE}/alpha"
    And I run "crew worker" in the background as "second"
    Then "TASK-1" is running
    When I run "find ${BASE}/.groundcrew/cloning -mindepth 1"
    Then the output is empty

  @WORKER-08 @long
  Scenario: A run that cannot be resumed is brought to a person, and keeps no slot
    Given "TASK-1" has been dispatched with "alpha"
    When I run "crew worker" in the background as "first"
    And I wait for "first" to print "working with"
    And I send SIGTERM to "first"
    And I wait for "first" to end
    And "${BASE}/.groundcrew/worktrees/fixture-task-1/alpha" is deleted
    And I run "crew worker" in the background as "second"
    Then the status comes to mention "could not be resumed"
    And the record of "TASK-1" includes:
      """yaml
      state: paused
      """

  @WORKER-09
  Scenario: It removes the locks that git left in its clones before the machine restarted, and no others
    Given a cloned repo "alpha"
    And a cloned repo "beta"
    And the setting "workspace.repositories.alpha.url" is "${BASE}/beta"
    And the shell runs "mkdir -p alpha/.git/worktrees/a && cd alpha/.git && touch index.lock" in "${BASE}"
    And the shell runs "touch -t 200101010000 refs/heads/main.lock worktrees/a/index.lock hooks/uv.lock" in "${BASE}/alpha/.git"
    And the shell runs "touch -t 200101010000 index.lock" in "${BASE}/beta/.git"
    When I run "crew worker" in the background as "worker"
    And I wait for "worker" to print "working with"
    Then "${BASE}/alpha/.git/refs/heads/main.lock" does not exist
    And "${BASE}/alpha/.git/worktrees/a/index.lock" does not exist
    And "${BASE}/alpha/.git/index.lock" exists
    And "${BASE}/alpha/.git/hooks/uv.lock" exists
    And "${BASE}/beta/.git/index.lock" exists
