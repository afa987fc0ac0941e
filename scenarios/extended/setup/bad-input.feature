@extended @core
Feature: Files as people save them, and mistakes

  @INPUT-01
  Scenario: A config, manifest, secrets file and prompt from a Windows editor work as clean ones
    Given a backlog of 1 task
    And the manifest of the source has:
      """yaml
      secrets: [TRACKER_TOKEN]
      """
    And the setting "prompts.promptFile" is "prompt.md"
    And a file "${CONFIG}/prompt.md" with "Tâche {{ id }}"
    And a file "${CONFIG}/secrets.env" with:
      """
      TRACKER_TOKEN = "clé secrète"

      # no more
      """
    And the shell runs "sed -i.old '$ s|}$|,  } // the end|' crew.config.jsonc task-sources/fixture/source.json" in "${CONFIG}"
    And "${CONFIG}/crew.config.jsonc" is saved with a byte-order mark and CRLF
    And "${CONFIG}/task-sources/fixture/source.json" is saved with a byte-order mark and CRLF
    And "${CONFIG}/secrets.env" is saved with a byte-order mark and CRLF
    And "${CONFIG}/prompt.md" is saved with a byte-order mark and CRLF
    When the orchestrator ticks
    Then the file "${CONFIG}/crew.config.jsonc" contains "// the end"
    And the agent of "TASK-1" was given "Tâche fixture:TASK-1"
    And the environment of the source includes:
      """yaml
      TRACKER_TOKEN: clé secrète
      """

  @INPUT-02
  Scenario Outline: A broken config names the file, the place and the fix
    Given a file "${CONFIG}/crew.config.jsonc" with:
      """
      {
        "workspace": {"baseDirectory": "~/dev"},
        <line>
      }
      """
    When I try to run crew with "start"
    Then it fails with exit code 1
    And the error output mentions "${CONFIG}/crew.config.jsonc", "<place>" and "<fix>"
    And the output does not mention "Traceback"

    Examples:
      | line                                        | place                          | fix           |
      | "orchestrator": {"maxInProgress": 2}        | orchestrator.maxInProgress     | Did you mean  |
      | "orchestrator": {"maximumInProgress": "two"} | orchestrator.maximumInProgress | whole number  |
      | "git": {} "logging": {}                     | 3:13                           | missing comma |

  @INPUT-03
  Scenario: A task is named by its bare id or slug in any case, and a near miss is suggested
    Given "LOGIN-12" has been dispatched
    When I run crew with "pause login-12"
    And I run crew with "resume FIXTURE-LOGIN-12"
    Then the agent of "LOGIN-12" was launched 2 times
    When I try to run crew with "cleanup LOGN-12"
    Then it fails with exit code 1
    And the output mentions "Did you mean fixture:LOGIN-12"
    When the backlog:
      | id       |
      | SIGNUP-3 |
    And I try to run crew with "start SIGNUP-4"
    Then it fails with exit code 1
    And the output mentions "Did you mean fixture:SIGNUP-3"

  @INPUT-04
  Scenario Outline: A mistake on the command line exits 1 and says what to do
    When I try to run crew with "<arguments>"
    Then it fails with exit code 1
    And the error output mentions "<advice>"
    And the output does not mention "Traceback"

    Examples:
      | arguments                  | advice              |
      | stauts                     | Did you mean status |
      | done --outcome finished    | delivered           |
      | cleanup                    | --delivered         |
      | start --force              | TASK --force        |
      | start --agent scripte      | Did you mean        |
      | restore --forget           | --older-than        |

  @INPUT-05
  Scenario: A config that came with a folder counts only once it is accepted
    Given a backlog of 1 task
    And I am in the folder "~/cloned"
    And a file "crew.config.jsonc" with:
      """
      {"workspace": {"baseDirectory": "."}, "sources": []}
      """
    When the orchestrator ticks
    Then the output mentions "ignoring" and "crew init --local"
    And "TASK-1" is running

  @INPUT-06
  Scenario: In-session commands use the config that launched the agent
    Given the shell runs "mv ${CONFIG}/crew.config.jsonc ~/elsewhere.jsonc"
    And the variable "GROUNDCREW_CONFIG" is "${HOME}/elsewhere.jsonc"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - done: {outcome: delivered, cwd: /, env: {GROUNDCREW_CONFIG: null}}
      """
    Then the source heard "claimed" and "completed" for "TASK-1"

  @INPUT-07
  Scenario: A task that the disk has no room for is not claimed, and harms no other
    Given a text "huge" of 300 KB
    And the backlog also lists:
      """yaml
      - {id: TASK-1, title: Huge, description: "${huge}", priority: 9}
      - {id: TASK-2, title: Small}
      """
    And a file "${STATE}/groundcrew.jsonl" with "${huge}"
    And crew can write no file larger than 200 KB
    When the orchestrator ticks
    Then "TASK-2" is running
    And "TASK-1" is queued as "ineligible" because of "fixture-task-1.json"
    And nothing is provisioned for "TASK-1"
    And the source heard nothing about "TASK-1"

  @INPUT-08
  Scenario: Commands work from a folder that no longer exists
    Given "TASK-1" has been dispatched
    And the folder that I am in has been removed
    When I pause "TASK-1"
    Then "TASK-1" is paused
    When I try to run crew with "done"
    Then it fails with exit code 3

  @INPUT-09
  Scenario Outline: An agent's reports do not depend on the config staying readable
    Given "TASK-1" has been dispatched
    And the shell runs "<mishap> crew.config.jsonc" in "${CONFIG}"
    When the agent of "TASK-1" does:
      """yaml
      - progress: half way
      - done: delivered
      """
    Then the source heard "claimed", "progress" and "completed" for "TASK-1"
    And the log has a "config_rejected" warning for "TASK-1"

    Examples:
      | mishap       |
      | echo oops >> |
      | rm           |
