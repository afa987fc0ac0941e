@extended @real-agents
Feature: The real agent CLIs
  They run against a scripted model, and only under `make test-agents`.

  Background:
    Given a cloned repo "alpha"
    And a file "~/todo.txt" with "Write the notes repo:alpha id:notes\n"
    And the real agent CLIs, with a model that follows:
      """yaml
      - when: Write the notes
        steps:
          - run: echo hello > notes.md && git add notes.md && git commit -m "add notes"
          - run: crew artifact add alpha/notes.md --kind file
          - run: crew done --message "Notes written"
          - say: Finished.
      - when: Think it over
        steps:
          - say: My first thought was tangerine.
      - when: Carry on
        steps:
          - say: Carrying on now.
      """
    And the settings:
      """yaml
      sources: null
      agents: null
      sandbox: {network: ["${model}"]}
      """

  @REAL-01 @sandbox
  Scenario Outline: <agent> takes a line of todo.txt to delivery, as <user>
    Given crew runs as <user>
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {model: <model>, effort: low}}}
    When the orchestrator ticks
    Then "todo-txt:notes" is complete as "delivered"
    And the worktree of "alpha" for "todo-txt:notes" has the commit "add notes"
    And the record of "todo-txt:notes" includes:
      """yaml
      artifacts: [{kind: file, locator: alpha/notes.md}]
      """
    And the file "~/todo.txt" contains "crew:delivered"
    And the model's latest request holds "<seen>" and "<effort>"

    Examples:
      | agent    | model                     | user             | seen             | effort          |
      | claude   | claude-opus-4-6           | an ordinary user | claude-opus-4-6  | 'effort': 'low' |
      | claude   | claude-opus-4-6           | root             | claude-opus-4-6  | 'effort': 'low' |
      | codex    | some-model                | an ordinary user | some-model       | 'effort': 'low' |
      | codex    | some-model                | root             | some-model       | 'effort': 'low' |
      | gemini   | some-model                | an ordinary user | models/some-model | Write the notes |
      | opencode | anthropic/claude-opus-4-6 | an ordinary user | claude-opus-4-6  | 'effort': 'low' |

  @REAL-02 @sandbox
  Scenario Outline: Confined, <agent> resumes its own conversation
    Given a file "~/todo.txt" with "Think it over repo:alpha id:one\n"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "tangerine"
    When I pause "todo-txt:one"
    Given a file "~/todo.txt" with "Think it over repo:alpha id:one\nThink it over differently repo:alpha id:two\n"
    When the orchestrator ticks
    Then the screen of "todo-txt:two" shows "tangerine"
    When I pause "todo-txt:two"
    And I resume "todo-txt:one"
    Then the model's latest request holds "Think it over", "tangerine" and "Carry on"
    But the model's latest request lacks "differently"
    And the screen of "todo-txt:one" shows "Carrying on now"
    When I pause "todo-txt:one"
    And I resume "todo-txt:one" afresh
    Then the model's latest request holds "already begun"
    But the model's latest request lacks "Carrying on now"

    Examples:
      | agent    |
      | claude   |
      | codex    |
      | gemini   |
      | opencode |

  @REAL-06 @sandbox
  Scenario: gemini's commit goes through the repo's hooks, which it would turn off
    Given an executable file "${BASE}/alpha/.git/hooks/pre-commit" with:
      """
      #!/bin/sh
      echo "The hook says $((6 * 7)) times no."; exit 1
      """
    And the setting "agents" is {default: gemini, profiles: {gemini: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:notes" shows "Finished."
    And the model's latest request holds "The hook says 42 times no."
    When the shell runs "git log --all --format=%s" in "${BASE}/alpha"
    Then the output does not mention "add notes"

  @REAL-04 @sandbox
  Scenario: claude does not stop to ask whether it may use the only key there is
    Given the variable "ANTHROPIC_AUTH_TOKEN" is unset
    And the variable "ANTHROPIC_API_KEY" is "not-a-real-key-but-long-enough-to-be-one"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When "~/.claude.json" is deleted
    And the orchestrator ticks
    Then "todo-txt:notes" is complete as "delivered"

  @REAL-05 @sandbox
  Scenario Outline: <agent> takes feedback in the same conversation, even with the sandbox off by then
    Given the variable "no_proxy" is "127.0.0.1"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:notes" shows "Finished."
    Given the variable "GROUNDCREW_SANDBOX" is "off"
    When I resume "todo-txt:notes" with the message "Think it over once more"
    Then the model's latest request holds "Write the notes", "Finished." and "once more"

    Examples:
      | agent  |
      | claude |
      | codex  |

  @REAL-PULL-01 @sandbox
  Scenario Outline: <agent> is told of a red check and a review in the same conversation
    Given a scripted forge
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:notes" shows "Finished."
    When the orchestrator ticks
    And the scripted forge shows for "todo-txt:notes" in "alpha":
      """yaml
      checks: [{name: lint, state: failed, log: "error: {{prompt}} $(id) is no tangerine"}]
      reviews: [{verdict: changes-requested, body: "Nearly\n/clear\n!ls"}]
      """
    And the orchestrator is watching in the background
    Then the model's latest request holds "Write the notes", "Finished.", "> error: {{prompt}} $(id) is no" and "> /clear"

    Examples:
      | agent  |
      | claude |
      | codex  |

  @REAL-03 @core
  Scenario Outline: Unconfined, <agent> meets no trust dialog, and resumes too
    Given a file "~/todo.txt" with "Think it over repo:alpha id:one\n"
    And the variable "NO_PROXY" is "127.0.0.1"
    And the variable "no_proxy" is "127.0.0.1"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "tangerine"
    When I pause "todo-txt:one"
    And I resume "todo-txt:one"
    Then the model's latest request holds "Think it over", "tangerine" and "Carry on"

    Examples:
      | agent    |
      | claude   |
      | codex    |
      | gemini   |
      | opencode |
