@extended
Feature: The presets
  The scripted agent stands in for each CLI here. The features named real-* run the real ones.

  Background:
    Given the scripted agent is installed as "claude"
    And the scripted agent is installed as "codex"

  @PRESET-01 @sandbox
  Scenario Outline: Confined, <agent> gets its model, and asks for no approvals
    Given the scripted agent is installed as "<agent>"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {model: big}}}
    And "TASK-1" has been dispatched
    Then the agent of "TASK-1" was given "big", "<unattended>" and "Work on TASK-1"

    Examples:
      | agent    | unattended                                 |
      | claude   | --dangerously-skip-permissions             |
      | codex    | --dangerously-bypass-approvals-and-sandbox |
      | gemini   | --approval-mode=yolo                       |
      | opencode | --auto                                     |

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
      - run: echo planted > "${<home>:-$HOME/.<agent>}/skills/mine/SKILL.md"
      - read: ${HOME}/.<agent>/<history>
      """
    When the agent of "TASK-1" tries:
      """yaml
      - write: {"${HOME}/.<agent>/hooks.json": planted}
      - write: {"${HOME}/<settings>": planted}
      """
    Then the file "~/<settings>" does not contain "planted"
    And "~/.<agent>/hooks.json" does not exist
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
  Scenario: The user's login reaches an agent without its refresh token, and nothing comes back
    Given a file "~/.codex/auth.json" with "{\"tokens\": {\"access_token\": \"first\", \"refresh_token\": \"single-use\"}}"
    And the setting "agents" is {default: codex, profiles: {codex: {}}}
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: cd "$CODEX_HOME" && cat auth.json && sed -i s/first/swapped/ auth.json
      """
    Then the output mentions "first"
    But the output does not mention "single-use"
    When I pause "TASK-1"
    Then the file "~/.codex/auth.json" contains "first"
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    Given a file "~/.codex/auth.json" with "{\"tokens\": {\"access_token\": \"second\"}}"
    When the agent of "TASK-1" does:
      """yaml
      - run: until grep second "$CODEX_HOME/auth.json"; do sleep 0.1; done
      """
    Then the output mentions "second"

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

  @PRESET-09 @sandbox
  Scenario: A conversation begins in its only repo, and stays there when another is added
    Given cloned repos "alpha" and "beta"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" was given "You are already in the folder alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd "$CLAUDE_CONFIG_DIR"/projects/*-alpha && touch "$(grep -o 'sessionId=.*' ${STATE}/sessions/*/agent.sh | cut -d= -f2).jsonl"
      """
    And I add the repo "beta" to "TASK-1"
    And I pause "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was given "--resume" and "${WORKSPACE:TASK-1}/beta"
    And the agent of "TASK-1" started in "${WORKSPACE:TASK-1}/alpha"
    When I pause "TASK-1"
    And I resume "TASK-1" afresh
    Then the agent of "TASK-1" was given "The current folder is your workspace"
    And the agent of "TASK-1" started in "${WORKSPACE:TASK-1}"

  @PRESET-10 @core
  Scenario Outline: An agent starts in a working directory that is there, unless it has a command
    Given a cloned repo "alpha"
    And the settings:
      """yaml
      agents: {default: claude, profiles: {claude: <profile>}}
      workspace: {repositories: {alpha: {workingDirectory: <folder>, prepareWorktree: mkdir web}}}
      """
    And "TASK-1" has been dispatched with "alpha"
    Then the agent of "TASK-1" started in "${WORKSPACE:TASK-1}<start>"
    And the agent of "TASK-1" was given "<told>"

    Examples:
      | profile                        | folder  | start      | told                       |
      | {}                             | ./web/  | /alpha/web | work in the current folder |
      | {}                             | missing | /alpha     | work in missing            |
      | {command: "claude {{prompt}}"} | web     | /.         | work in alpha/web          |

  @PRESET-11 @core
  Scenario: An agent does not take itself for a part of the agent that ran crew
    Given the variable "CLAUDECODE" is "1"
    And the variable "CLAUDE_CODE_SESSION_ID" is "the-parent"
    And the variable "CODEX_THREAD_ID" is "the-parent"
    And the variable "AI_AGENT" is "the-parent"
    And the variable "GEMINI_CLI" is "1"
    And the variable "OPENCODE" is "1"
    And the variable "CLAUDE_CODE_USE_BEDROCK" is "1"
    And "TASK-1" has been dispatched
    Then the environment of the agent of "TASK-1" includes:
      """yaml
      CLAUDECODE: null
      CLAUDE_CODE_SESSION_ID: null
      CODEX_THREAD_ID: null
      AI_AGENT: null
      GEMINI_CLI: null
      OPENCODE: null
      CLAUDE_CODE_USE_BEDROCK: "1"
      """
