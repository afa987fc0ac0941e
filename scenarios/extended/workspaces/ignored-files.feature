@extended @core
Feature: Ignored files
  Removal drops only what a tool provably made. The rest goes to the attic, whatever its size.

  Background:
    Given a cloned repo "alpha"
    And a file "${BASE}/alpha/.git/info/exclude" with "build\nresults\ncache\nenv\n"

  @IGNORED-01
  Scenario: A reap keeps what the agent made or changed, and drops what the hook left
    Given the setting "workspace.prepareWorktree" is "mkdir build && echo hook | tee build/app.o build/settings"
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/build/NOTES.md: my notes, alpha/build/settings: mine}
      - run: cd alpha && mkdir results && echo measured > results/run.csv && truncate -s 11M results/run.csv
      - done
      """
    When I ask for the status of "TASK-1"
    Then the output mentions "3 ignored files" and "results/run.csv"
    When the source moves "TASK-1" to done
    And the orchestrator ticks
    Then nothing is left of "TASK-1"
    And the attic has a file "alpha/build/NOTES.md" with "my notes"
    And the attic has a file "alpha/build/settings" with "mine"
    And the attic has no file "app.o"
    When I restore "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/alpha/build/settings" contains "mine"
    And "${WORKSPACE:TASK-1}/alpha/results/run.csv" exists

  @IGNORED-02
  Scenario: Only a valid sign makes a folder a tool's
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write:
          alpha/cache/CACHEDIR.TAG: "Signature: 8a477f597d28d172789f06886806bc55"
          alpha/cache/cached.bin: generated
          alpha/results/CACHEDIR.TAG: not a tag
          alpha/results/run.csv: measured
          alpha/env/pyvenv.cfg: home = /usr/bin
          alpha/env/lib/installed.py: generated
          alpha/env/experiment.py: mine
      - done
      """
    When I clean up "TASK-1"
    Then the attic has a file "alpha/results/run.csv" with "measured"
    And the attic has a file "alpha/env/experiment.py" with "mine"
    And the attic has no file "cached.bin"
    And the attic has no file "installed.py"

  @IGNORED-03
  Scenario: Status shows the size of a large attic, and an earlier entry can be restored
    Given "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/results/first.csv" with "first try"
    And I clean up "TASK-1"
    When I ask for the status
    Then the output does not mention "attic"
    When the source moves "TASK-1" to ready
    And I start "TASK-1"
    And the shell runs "mkdir results && truncate -s 2000000000 results/sparse" in "${WORKSPACE:TASK-1}/alpha"
    And I clean up "TASK-1"
    And I ask for the status
    Then the output mentions "The attic holds 2.0 GB"
    When I list the attic
    And I remember "TASK-1 +(\S+)" from the output as "oldest"
    And I run crew with "restore TASK-1 --entry ${oldest}"
    Then the file "${WORKSPACE:TASK-1}/alpha/results/first.csv" contains "first try"
    And "${WORKSPACE:TASK-1}/alpha/results/sparse" does not exist
