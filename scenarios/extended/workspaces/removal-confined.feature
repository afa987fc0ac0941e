@extended @sandbox
Feature: Removal after a confined agent
  A confined git keeps its stash, its tags and its side branches apart from the clone's.

  @REMOVE-14
  Scenario: A confined agent's stash, side branch and tag are saved
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/app.txt: an idea}
      - run: git -C alpha stash push -m idea
      - run: {cwd: alpha, command: 'git branch crew/aside $(git commit-tree -m aside HEAD^{tree})'}
      - run: {cwd: alpha, command: 'git tag v9 $(git commit-tree -m tagged HEAD^{tree})'}
      - commit: {repo: alpha, message: never pushed}
      - done
      """
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never pushed"
    And the clone of "alpha" keeps the commit "On crew/fixture-task-1: idea"
    And the clone of "alpha" keeps the commit "aside"
    And the clone of "alpha" keeps the commit "tagged"

  @REMOVE-15
  Scenario: A restored workspace takes a confined agent again
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first half}
      - write: {alpha/app.txt: second half}
      """
    And I clean up "TASK-1" by force
    And the agent will:
      """yaml
      - commit: {repo: alpha, message: second half}
      - done
      """
    When I restore "TASK-1"
    And I resume "TASK-1"
    Then "TASK-1" is complete as "delivered"
    And the worktree of "alpha" for "TASK-1" has the commit "first half"
    And the worktree of "alpha" for "TASK-1" has the commit "second half"
