@extended @sandbox
Feature: A repo's tasks share what its prepare hook has downloaded
  The hook here is the smallest package manager: it fills a cache once, and links from there.
  What it "downloads" is the name of its branch, which tells whose download a task has got.

  Background:
    Given a program "install-it" that runs "test -e ~/.cache/dep || { sleep $PAUSE; mkdir -p ~/.cache && git branch --show-current > ~/.cache/dep; }; ln ~/.cache/dep dep 2>/dev/null || cp ~/.cache/dep dep"
    And a cloned repo "alpha"
    And the setting "workspace.prepareWorktree" is install-it
    And the setting "workspace.environment" is {PAUSE: "0"}

  @CACHE-01
  Scenario Outline: The next task downloads nothing, and gets nothing that an agent wrote, for <user>
    Given crew runs as <user>
    And a cloned repo "beta"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: grep task-1 ~/.cache/dep
      - run: echo spoiled >> alpha/dep && echo spoiled >> ~/.cache/dep && touch ~/.cache/planted
      """
    Given "TASK-2" has been dispatched with "alpha"
    When the agent of "TASK-2" does:
      """yaml
      - repo-add: beta
      - commit: beta
      - run: test ! -e ~/.cache/planted && cat alpha/dep ~/.cache/dep
      """
    Then the output mentions "task-1"
    But the output does not mention "spoiled" or "task-2"
    And the file "${WORKSPACE:TASK-2}/beta/dep" contains "task-2"
    And "${WORKSPACE:TASK-2}/.groundcrew/home/.cache/dep" does not exist
    And "~/.cache/dep" does not exist
    When I pause "TASK-1"
    And I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: grep spoiled ~/.cache/dep
      """

    Examples:
      | user             |
      | root             |
      | an ordinary user |

  @CACHE-02
  Scenario: A hook that an agent could steer fills no other task's cache
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: alpha
      - commit: alpha
      """
    And I clean up "TASK-1" by force
    And I restore "TASK-1"
    Given "TASK-2" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-2}/alpha/dep" contains "task-2"

  @CACHE-03
  Scenario: A hook on a branch that was already there fills no other task's cache
    When the shell runs "git branch crew/fixture-task-1" in "${BASE}/alpha"
    Given "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-2}/alpha/dep" contains "task-2"

  @CACHE-04
  Scenario: Tasks that start together download once
    Given the setting "workspace.environment" is {PAUSE: "0.5"}
    And a backlog of 2 tasks for "alpha"
    When the orchestrator ticks
    And the shell runs "cmp ${WORKSPACE:TASK-1}/alpha/dep ${WORKSPACE:TASK-2}/alpha/dep"
    Then the file "${WORKSPACE:TASK-2}/alpha/dep" contains "crew/"

  @CACHE-05
  Scenario: The caches can be deleted
    Given "TASK-1" has been dispatched with "alpha"
    When I pause "TASK-1"
    And the shell runs "rm -r ${STATE}/caches"
    And I resume "TASK-1"
    And the agent of "TASK-1" does:
      """yaml
      - run: test ! -e ~/.cache/dep
      """
    Given "TASK-2" has been dispatched with "alpha"
    Then the file "${WORKSPACE:TASK-2}/alpha/dep" contains "task-2"

  @CACHE-06
  Scenario: Where layers cannot be mounted, each task has what its own hook left
    Given a program "bwrap" that runs "test $2 != --cap-add && exec $(PATH=/usr/local/bin:/usr/bin; command -v bwrap) \"$@\""
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    When the agent of "TASK-2" does:
      """yaml
      - run: grep task-2 ~/.cache/dep
      """
    Then "${WORKSPACE:TASK-2}/.groundcrew/home/.cache/dep" exists

  @CACHE-07
  Scenario: An agent on top of the caches still has time to save its state when it is paused
    Given a program "careful-agent" that runs "trap 'sleep 0.2; echo saved > state.txt; exit' TERM; cat ~/.cache/dep; while :; do sleep 0.05; done"
    And the setting "agents.profiles.scripted.command" is careful-agent
    And a backlog of 1 task for "alpha"
    When the orchestrator ticks
    Then the screen of "TASK-1" shows "crew/fixture-task-1"
    When I pause "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/state.txt" contains "saved"
