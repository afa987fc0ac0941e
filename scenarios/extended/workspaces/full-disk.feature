@extended
Feature: A full disk
  crew can still end a run and free the space, and loses nothing.

  Background:
    Given a cloned repo "alpha"

  @FULL-01 @core
  Scenario Outline: Pause, done and cleanup work when <what> is full
    Given "<disk>" is a disk of 30 MB
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/.gitignore: "node_modules\nresults\n", alpha/results/run.csv: measured}
      - commit: {repo: alpha, message: never pushed}
      - write: {alpha/app.txt: half done}
      - run: mkdir alpha/node_modules && head -c 8000000 /dev/zero > alpha/node_modules/big
      """
    And the disk "<disk>" fills up
    When I pause "TASK-1"
    Then "TASK-1" is paused
    Given the disk "<disk>" fills up
    When I run crew with "done --task TASK-1 --allow-dirty"
    Then "TASK-1" is complete as "delivered"
    Given the disk "<disk>" fills up
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the disk "<disk>" has at least 7 MB free
    And the clone of "alpha" keeps the commit "never pushed"
    And the attic has a file "alpha/app.txt" with "half done"
    And the attic has a file "alpha/results/run.csv" with "measured"

    Examples:
      | what              | disk    |
      | the only disk     | ${HOME} |
      | that of the repos | ${BASE} |

  @FULL-02 @sandbox
  Scenario: A confined agent that filled the disk can end its run, and its files need no room
    Given "${HOME}" is a disk of 40 MB
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: never pushed}
      - progress: committed
      - run: cd alpha && echo idea > app.txt && git stash && echo logged > run.log && head -c 20000000 /dev/zero >> run.log
      - run: head -c 8192 /dev/zero > spare
      """
    And the disk "${HOME}" fills up
    # The scripted agent's own journal is on that disk too, so it makes room once crew has ended.
    When the agent of "TASK-1" does:
      """yaml
      - run: crew done --allow-dirty && rm spare
      """
    Then "TASK-1" is complete as "delivered"
    Given the disk "${HOME}" fills up
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never pushed"
    And the attic has a file "alpha/run.log" with "logged"
    And the output mentions "own repository"
    Given the disk "${HOME}" fills up
    When I empty the attic of "TASK-1"
    Then the disk "${HOME}" has at least 19 MB free

  @FULL-03 @core
  Scenario: A workspace stays if the attic's disk has no room for it
    Given "~/.state" is a disk of 8 MB
    And "TASK-1" has been dispatched with "alpha"
    And the shell runs "echo results > .gitignore && mkdir results && head -c 11000000 /dev/zero > results/run.csv" in "${WORKSPACE:TASK-1}/alpha"
    When I try to clean up "TASK-1" by force
    Then it fails with exit code 1
    And the output mentions "No space left" and "Nothing is lost"
    And "${WORKSPACE:TASK-1}/alpha/results/run.csv" exists
    And the attic has no file "run.csv"

  @FULL-04 @sandbox
  Scenario: With no reserve, cleanup makes its room by deleting what tools made
    Given "${HOME}" is a disk of 30 MB
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/.gitignore: "node_modules\nresults\n", alpha/results/run.csv: measured}
      - commit: {repo: alpha, message: never pushed}
      - progress: committed
      - run: mkdir alpha/node_modules && head -c 8000000 /dev/zero > alpha/node_modules/big
      """
    And "~/.state/groundcrew/reserve" is deleted
    And the disk "${HOME}" fills up
    When I clean up "TASK-1" by force
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never pushed"
    And the attic has a file "alpha/results/run.csv" with "measured"
    And the attic has no file "big"
