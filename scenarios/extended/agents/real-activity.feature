@extended @real-agents
Feature: crew knows what the real agent CLIs are doing
  They run against a scripted model, and only under `make test-agents`.

  Background:
    Given a cloned repo "alpha"
    And the real agent CLIs, with a model that follows:
      """yaml
      - {when: Be slow, steps: [{run: "python3 -c 'import time; time.sleep(80)'"}]}
      - {when: Just stop, steps: [{say: That is all.}, {say: That is all.}]}
      - {when: Ask in words, steps: [{say: "I looked.\n\nRed or blue?"}]}
      - {when: Ask in a dialog, steps: [{ask: "Green or gold?"}]}
      - {when: Be overloaded, steps: [{refuse: {why: overloaded}}]}
      - {when: Be throttled, steps: [{refuse: {why: rate-limited}}]}
      - {when: Be limited, steps: [{refuse: {why: usage-limit, until: 4073572800}}]}
      - {when: Be spent, steps: [{refuse: {why: usage-limit, seconds: 4000}}]}
      - {when: Be logged out, steps: [{refuse: {why: logged-out}}]}
      - when: Need leave
        steps:
          - call:
              tool: exec_command
              input: {cmd: touch leave, sandbox_permissions: require_escalated, justification: Why}
      """
    And the settings:
      """yaml
      sources: null
      agents: null
      sandbox: {network: ["${model}"]}
      """

  @REAL-30 @sandbox
  Scenario Outline: Confined, <agent> is told "<task>"
    Given a file "~/todo.txt" with "<task> repo:alpha id:one\n"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the status comes to mention "<shown>" and "<detail>"

    Examples:
      | agent  | task            | shown          | detail            |
      | claude | Be slow         | one running    | agent working     |
      | claude | Just stop       | one stalled    | That is all.      |
      | claude | Ask in words    | 0 of 4 slots   | asking: Red or    |
      | claude | Ask in a dialog | 0 of 4 slots   | asking: Green or  |
      | claude | Be overloaded   | one stumbled   | 529               |
      | claude | Be throttled    | one stumbled   | 429               |
      | claude | Be logged out   | one logged-out | token has expired |
      | codex  | Be slow         | one running    | agent working     |
      | codex  | Just stop       | one stalled    | That is all.      |
      | codex  | Ask in words    | 0 of 4 slots   | asking: Red or    |
      | codex  | Be overloaded   | one stumbled   | 529               |
      | codex  | Be throttled    | one stumbled   | 429               |
      | codex  | Be logged out   | one logged-out | token has expired |

  # claude gives no share for a reset as far off as the first task's.
  @REAL-31 @sandbox
  Scenario Outline: A subscriber's <agent> says until when it is limited, and how much it has used
    Given claude and codex have a subscription whose token is fresh
    And the setting "sandbox" is null
    And a file "~/todo.txt" with "Be limited repo:alpha id:one\nBe spent repo:alpha id:two\n"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the status comes to mention "one limited", "two limited" and "100% of its usage"
    When I ask for the status of "todo-txt:one" as JSON
    Then the JSON output includes:
      """yaml
      run: {activity: {until: "2099-01-31T20:00:00Z"}}
      """

    Examples:
      | agent  |
      | claude |
      | codex  |

  @REAL-32 @core
  Scenario Outline: Unconfined, a dialog of <agent> is seen, and is forgotten with its launch
    Given a file "~/todo.txt" with "<task> repo:alpha id:one\n"
    And the variable "no_proxy" is "127.0.0.1"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the shell runs "printf '[tui]\nterminal_title = [\"model\"]\n' >> ~/.codex/config.toml"
    And the orchestrator ticks
    Then the status comes to mention "one asking" and "<question>"
    When I ask for the status of "todo-txt:one" as JSON
    Then the JSON output includes:
      """yaml
      run: {activity: {inDialog: true}}
      """
    When I pause "todo-txt:one"
    And I resume "todo-txt:one" with the message "Just stop"
    Then the status comes to mention "one stalled" and "That is all."

    Examples:
      | agent  | task            | question    |
      | claude | Ask in a dialog | Green or    |
      | codex  | Need leave      | touch leave |

  @REAL-33 @sandbox
  Scenario: claude still has the user's own hook and status line
    Given a file "~/.claude/settings.json" with:
      """
      {"statusLine": {"type": "command", "command": "grep -q session_id && echo 'Line of mine'"},
       "hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo Hook of mine"}]}]}}
      """
    And a file "~/todo.txt" with "Just stop repo:alpha id:one\n"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When the orchestrator ticks
    Then the status comes to mention "one stalled"
    And the screen of "todo-txt:one" shows "Line of mine"
    And the model's latest request holds "Hook of mine"
