@extended
Feature: The claude and codex presets
  The scripted agent stands in for each CLI here. real-agents.feature runs the real ones.

  Background:
    Given the scripted agent is installed as "claude"
    And the scripted agent is installed as "codex"

  @PRESET-01 @sandbox
  Scenario Outline: Confined, <agent> gets its model and effort, and asks for no approvals
    Given the setting "agents" is {default: <agent>, profiles: {<agent>: {model: big, effort: high}}}
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" was given "big", "<effort>", "<unattended>" and "Work on TASK-1"

    Examples:
      | agent  | effort                 | unattended                                 |
      | claude | --effort               | --dangerously-skip-permissions             |
      | codex  | model_reasoning_effort | --dangerously-bypass-approvals-and-sandbox |

  @PRESET-02 @core
  Scenario Outline: Unconfined, <agent> keeps its approval prompts
    Given a program "<agent>" that runs "echo \"$@\" > ${HOME}/arguments.txt"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And a backlog of 1 task
    When the orchestrator ticks
    Then the file "~/arguments.txt" contains "Work on TASK-1"
    But the file "~/arguments.txt" does not contain "dangerously"

    Examples:
      | agent  |
      | claude |
      | codex  |

  @PRESET-03 @core
  Scenario: Trusting a workspace keeps all else in claude's own file
    Given a file "~/dotfiles/claude.json" with "{\"theme\": \"café\", \"projects\": {\"/mine\": {\"allowedTools\": []}}}"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When the shell runs "ln -s dotfiles/claude.json .claude.json"
    Given "TASK-1" has been dispatched
    Then the config "~/dotfiles/claude.json" includes:
      """yaml
      theme: café
      projects:
        /mine: {allowedTools: []}
        ${WORKSPACE:TASK-1}: {hasTrustDialogAccepted: true}
      """

  @PRESET-04 @core
  Scenario: A file of claude's that cannot be understood is left as it is
    Given a file "~/.claude.json" with "{\"theme\": "
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    And "TASK-1" has been dispatched
    Then the file "~/.claude.json" does not contain "projects"
    And the log has a "agent_settings_unreadable" warning

  @PRESET-05 @sandbox
  Scenario Outline: What makes <agent> run code at its next start is not the agent's to change
    Given a file "~/<settings>" with "{}"
    And a file "~/.<agent>/skills/mine/SKILL.md" with "my skill"
    And a file "~/.<agent>/<history>" with "another conversation"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: echo planted > "$<home>/<private>" && cat "$<home>/skills/mine/SKILL.md"
      """
    Then the output mentions "my skill"
    And the agent of "TASK-1" cannot:
      """yaml
      - write: {"${HOME}/<settings>": planted, "${HOME}/.<agent>/hooks.json": planted}
      - run: echo planted > "${<home>:-$HOME/.<agent>}/skills/mine/SKILL.md"
      - read: ${HOME}/.<agent>/<history>
      """
    When I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" tries:
      """yaml
      - run: grep -R -e planted -e "my skill" "${<home>:?}/"
      """
    Then the output mentions "my skill"
    But the output does not mention "planted"

    Examples:
      | agent  | home              | settings              | private      | history                        |
      | claude | CLAUDE_CONFIG_DIR | .claude/settings.json | .claude.json | projects/-other/a.jsonl        |
      | codex  | CODEX_HOME        | .codex/config.toml    | config.toml  | sessions/2030/01/01/some.jsonl |

  @PRESET-06 @sandbox
  Scenario: A login that either side renews reaches the other
    Given a file "~/.codex/auth.json" with "{\"token\": \"first\"}"
    And the setting "agents" is {default: codex, profiles: {codex: {}}}
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: cd "$CODEX_HOME" && sed s/first/second/ auth.json > new && mv new auth.json
      """
    Then the file "~/.codex/auth.json" contains "second"
    Given a file "~/.codex/auth.json" with "{\"token\": \"third\"}"
    When the agent of "TASK-1" does:
      """yaml
      - run: until grep third "$CODEX_HOME/auth.json"; do sleep 0.1; done
      """
    Then the output mentions "third"

  @PRESET-07 @core
  Scenario: If nothing of the conversation was saved, a resume starts it again with the task
    Given the setting "agents" is {default: claude, profiles: {claude: {}}}
    And "TASK-1" has been dispatched
    When I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    And the agent of "TASK-1" was given "--session-id" and "Work on TASK-1"

  @PRESET-08 @sandbox
  Scenario Outline: Confined, <agent> reaches its own model server, and not another vendor's
    Given a loopback server "own"
    And a loopback server "other"
    And the settings:
      """yaml
      agents: {default: <agent>, profiles: {<agent>: {}}}
      workspace: {environment: {<own>: "http://${own}", <other>: "http://${other}"}}
      """
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - fetch: http://${own}/
      """
    Then the server "own" was reached
    And the agent of "TASK-1" cannot:
      """yaml
      - fetch: http://${other}/
      """

    Examples:
      | agent  | own                | other              |
      | claude | ANTHROPIC_BASE_URL | OPENAI_BASE_URL    |
      | codex  | OPENAI_BASE_URL    | ANTHROPIC_BASE_URL |
