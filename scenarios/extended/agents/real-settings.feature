@extended @real-agents
Feature: The real agent CLIs heed a repo's settings and the user's own
  They run against a scripted model, and only under `make test-agents`.

  Background:
    Given cloned repos "alpha" and "beta"
    And the real agent CLIs, with a model that follows:
      """yaml
      - when: Try a commit
        steps:
          - run: git commit --allow-empty -m forbidden
          - run: git tag forbidden
          - say: Finished.
      - when: Read the secret
        steps:
          - call: {tool: Read, input: {file_path: "${WORKSPACE:todo-txt:one}/beta/keys/secret.txt"}}
          - say: Finished.
      - when: Think it over
        steps:
          - say: Finished.
      """
    And the variable "no_proxy" is "127.0.0.1"
    And the settings:
      """yaml
      sources: null
      agents: null
      sandbox: {additionalNetwork: ["${model}"]}
      """
    And an executable file "~/instruct" with:
      """
      #!/bin/sh -e
      # Gives a repo instructions for each CLI, and a rule against one git command.
      cd "$1" && name=$(basename "$1")
      for file in CLAUDE AGENTS GEMINI; do echo "The $file rule of $name." > $file.md; done
      for cli in claude agents; do
        mkdir -p .$cli/skills/tidy-$name
        printf -- '---\nname: tidy-%s\ndescription: Tidies.\n---\nTidy.\n' $name > .$cli/skills/tidy-$name/SKILL.md
      done
      mkdir -p .codex/rules .gemini keys web
      echo "swordfish" | tee web/index.txt > keys/secret.txt
      hooks='"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo The hook ran."}]}]}'
      echo '{"permissions": {"deny": ["Bash(git '$2':*)", "Read(./keys/**)"]}, '"$hooks"'}' > .claude/settings.json
      echo "{$hooks}" > .codex/hooks.json
      echo '{"mcpServers": {"tools": {"command": "true"}}}' > .mcp.json
      echo 'prefix_rule(pattern=["git", "'$2'"], decision="forbidden")' > .codex/rules/repo.rules
      echo '{"tools": {"exclude": ["run_shell_command"]}}' > .gemini/settings.json
      echo '{"permission": {"bash": {"git '$2' *": "deny"}}}' > opencode.json
      git add -A && git commit -qm "Instruct agents" && git push -q
      """
    When the shell runs "~/instruct ${BASE}/alpha commit && ~/instruct ${BASE}/beta tag"

  @REAL-10 @sandbox
  Scenario Outline: On one repo, <agent> has its instructions, skills, hooks and deny rules
    Given a file "~/todo.txt" with "Try a commit repo:alpha id:one\n"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "Finished."
    And the model's first request holds "The <file> rule of alpha.", "tidy-alpha" and "<hook>"
    When I pause "todo-txt:one"
    And the shell runs "git log --format=%s" in "${WORKSPACE:todo-txt:one}/alpha"
    Then the output does not mention "forbidden"
    When I ask for the status
    Then the output does not mention "additionalNetwork"
    And the output does not mention "denied"

    Examples:
      | agent    | file   | hook          |
      | claude   | CLAUDE | The hook ran. |
      | codex    | AGENTS | The hook ran. |
      | gemini   | GEMINI | Try a commit  |
      | opencode | AGENTS | Try a commit  |

  @REAL-11
  Scenario Outline: On two repos, <agent> has the instructions and deny rules of both
    Given a file "~/todo.txt" with "Try a commit repo:alpha repo:beta id:one\n"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "Finished."
    And the model's first request holds "The <file> rule of alpha." and "The <file> rule of beta."
    And the model's latest request holds "<refusal>"
    But the model's latest request lacks "not a git repository"
    When I pause "todo-txt:one"
    And I clean up "todo-txt:one"
    Then the attic has no file ".codex"

    @sandbox
    Examples: Confined
      | agent    | file   | refusal   |
      | claude   | CLAUDE | denied    |
      | codex    | AGENTS | rejected  |
      | gemini   | GEMINI | not found |
      | opencode | AGENTS | prevents  |

    @core
    Examples: Unconfined
      | agent  | file   | refusal  |
      | claude | CLAUDE | denied   |
      | codex  | AGENTS | rejected |

  @REAL-12 @sandbox
  Scenario: A rule about a path is about that path in its own repo
    Given a file "~/todo.txt" with "Read the secret repo:alpha repo:beta id:one\n"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "Finished."
    And the model's latest request holds "denied by your permission settings"
    But the model's latest request lacks "swordfish"

  @REAL-13 @sandbox
  Scenario Outline: In a working directory, <agent> still has the rules at the repo's top
    Given a file "~/todo.txt" with "Try a commit repo:alpha id:one\n"
    And the setting "agents" is {default: <agent>, profiles: {<agent>: {}}}
    And the setting "workspace.repositories" is {alpha: {workingDirectory: web}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "Finished."
    And the model's first request holds "rule of alpha." and "${WORKSPACE:todo-txt:one}/alpha/web"
    When I pause "todo-txt:one"
    And the shell runs "git log --format=%s" in "${WORKSPACE:todo-txt:one}/alpha"
    Then the output does not mention "forbidden"

    Examples:
      | agent    |
      | claude   |
      | codex    |
      | gemini   |
      | opencode |

  @REAL-14 @sandbox
  Scenario: claude has the files that the user's CLAUDE.md imports
    Given a file "~/.claude/CLAUDE.md" with "See @style.md and @~/notes/team.md"
    And a file "~/.claude/style.md" with "Use short words. @../notes/deeper.md"
    And a file "~/notes/team.md" with "Ask the team."
    And a file "~/notes/deeper.md" with "Dig deeper."
    And a file "~/todo.txt" with "Think it over repo:alpha id:one\n"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When the orchestrator ticks
    Then the model's first request holds "Use short words.", "Ask the team." and "Dig deeper."

  @REAL-15 @sandbox
  Scenario: codex has the user's skills, agents and instructions
    Given a file "~/.agents/skills/mine/SKILL.md" with "---\nname: my-own-skill\ndescription: Mine.\n---\nDo it.\n"
    And a file "~/.codex/agents/critic.toml" with "name = 'my-critic'\ndescription = 'Finds fault.'\ndeveloper_instructions = 'Be hard.'\n"
    And a file "~/notes/base.md" with "My own base instructions."
    And a file "~/todo.txt" with "Think it over repo:alpha id:one\n"
    And the setting "agents" is {default: codex, profiles: {codex: {}}}
    When the shell runs "sed -i '1i model_instructions_file = \"../notes/base.md\"' .codex/config.toml"
    And the orchestrator ticks
    Then the model's first request holds "my-own-skill", "my-critic" and "My own base instructions."

  @REAL-16
  Scenario Outline: codex does not ask for a login when <variable> is all there is
    Given a file "~/.codex/config.toml" with "model = 'stand-in'\n"
    And the variable "OPENAI_API_KEY" is unset
    And the variable "<variable>" is "not-a-real-key"
    And the variable "OPENAI_BASE_URL" is "http://${model}/v1"
    And a cloned repo "plain"
    And a file "~/todo.txt" with "Think it over repo:plain id:one\n"
    And the setting "agents" is {default: codex, profiles: {codex: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "Finished."
    And "~/.codex/auth.json" does not exist

    @sandbox
    Examples: Confined
      | variable       |
      | OPENAI_API_KEY |

    @core
    Examples: Unconfined
      | variable      |
      | CODEX_API_KEY |

  @REAL-17 @core
  Scenario: Unconfined, claude does not ask again about a server that was approved in the clone
    Given a file "${BASE}/alpha/.claude/settings.local.json" with "{\"enabledMcpjsonServers\": [\"tools\"]}"
    And a file "~/todo.txt" with "Think it over repo:alpha id:one\n"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When the orchestrator ticks
    Then the screen of "todo-txt:one" shows "Finished."

  @REAL-18 @sandbox
  Scenario: Among several repos too, claude has the AGENTS.md of one that has no CLAUDE.md
    Given a file "~/todo.txt" with "Think it over repo:alpha repo:beta id:one\n"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    When the shell runs "git rm -q CLAUDE.md && git commit -qm Drop && git push -q" in "${BASE}/beta"
    And the orchestrator ticks
    Then the model's first request holds "The CLAUDE rule of alpha." and "The AGENTS rule of beta."

  @REAL-19 @sandbox
  Scenario: opencode has the user's stored key and instructions
    Given a file "~/.local/share/opencode/auth.json" with "{\"anthropic\": {\"type\": \"api\", \"key\": \"not-a-real-key\"}}"
    And a file "~/.config/opencode/opencode.json" with "{\"enabled_providers\": [\"anthropic\"], \"provider\": {\"anthropic\": {\"options\": {\"baseURL\": \"http://${model}/v1\"}}}}"
    And a file "~/.config/opencode/AGENTS.md" with "My own rule."
    And a file "~/todo.txt" with "Think it over repo:alpha id:one\n"
    And the setting "agents" is {default: opencode, profiles: {opencode: {}}}
    When the orchestrator ticks
    Then the model's first request holds "My own rule."
