@extended @sandbox
Feature: What a confined agent sees of the machine
  It has its workspace, a temp folder and its programs. The rest of home is not there for it.

  @CONFINE-01
  Scenario: The temp folder is the agent's own
    Given a file "${ROOT}/tmp/theirs.txt" with "the user's"
    And "TASK-1" has been dispatched
    And "TASK-2" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: echo mine > "$TMPDIR/scratch.txt" && mkdir -p "$XDG_CACHE_HOME/tool"
      - run: cat "$TMPDIR/scratch.txt"
      """
    Then the output mentions "mine"
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${ROOT}/tmp/theirs.txt
      """
    When the agent of "TASK-2" tries:
      """yaml
      - run: cat "$TMPDIR/scratch.txt"
      """
    Then it fails
    And the error output mentions "scratch.txt: No such file"

  @CONFINE-02
  Scenario: Toolchains under home run, and what lies beside them stays hidden
    Given a file "~/sdk/lang-1.2/lib/greeting" with "from the library\n"
    And a file "~/sdk/lang-1.2/bin/lang" with "#!/bin/sh\ncat ${HOME}/sdk/lang-1.2/lib/greeting"
    And a file "~/.local/share/tools/linter/lib/rules" with "from the linked tool\n"
    And a file "~/.local/share/tools/linter/bin/lint" with "#!/bin/sh\ncat ~/.local/share/tools/linter/lib/rules"
    And a file "~/.local/share/keyrings/login" with "hush-hush"
    And a file "~/.cargo/bin/build" with "#!/bin/sh\necho built"
    And a file "~/.cargo/credentials.toml" with "hush-hush"
    And the variable "PATH" is "${ROOT}/bin:${HOME}/sdk/lang-1.2/bin:${HOME}/.local/bin:${HOME}/.cargo/bin:${HOME}:${ROOT}/tools:/usr/bin:/bin"
    When the shell runs "chmod +x sdk/*/bin/* .local/share/tools/*/bin/* .cargo/bin/*"
    And the shell runs "mkdir .local/bin .local/lib && ln -s ../share/tools/linter/bin/lint .local/bin/"
    Given "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: lang && lint && build
      """
    Then the output mentions "from the library", "from the linked tool" and "built"
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${HOME}/.local/share/keyrings/login
      - read: ${HOME}/.cargo/credentials.toml
      - write: {"${HOME}/sdk/lang-1.2/bin/lang": changed, "${HOME}/.local/bin/new": planted}
      """

  @CONFINE-03
  Scenario: Home, keys, and crew's own files cannot be read
    Given a file "~/diary.txt" with "hush-hush"
    And a file "~/.ssh/id_ed25519" with "hush-hush"
    And a file "${CONFIG}/secrets.env" with "TOKEN=hush-hush"
    And "TASK-1" has been dispatched
    Then "${RECORD:TASK-1}" exists
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${HOME}/diary.txt
      - read: ${HOME}/.ssh/id_ed25519
      - read: ${CONFIG}/secrets.env
      - read: ${CONFIG}/crew.config.jsonc
      - read: ${RECORD:TASK-1}
      - read: ${STATE}/groundcrew.jsonl
      """

  @CONFINE-04
  Scenario: Making home readable opens neither keys, crew's files nor other workspaces
    Given a file "~/diary.txt" with "shared on purpose"
    And a file "~/.ssh/id_ed25519" with "hush-hush"
    And the setting "sandbox.readOnlyDirectories" is ["~"]
    And "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    When the agent of "TASK-2" does:
      """yaml
      - commit: alpha
      - read: ${HOME}/diary.txt
      """
    Then the output mentions "shared on purpose"
    And the agent of "TASK-2" cannot:
      """yaml
      - write: {"${HOME}/diary.txt": changed}
      - read: ${HOME}/.ssh/id_ed25519
      - read: ${CONFIG}/crew.config.jsonc
      - read: ${RECORD:TASK-1}
      - read: ${WORKSPACE:TASK-1}/alpha/README.md
      """

  @CONFINE-05
  Scenario: Only the allowed variables reach the agent
    Given the variable "TRACKER_TOKEN" is "hush-hush"
    And the variable "CLOUD_KEY" is "hush-hush"
    And the variable "NEEDED_KEY" is "let through"
    And the variable "GH_TOKEN" is "hush-hush"
    And the variable "PIP_INDEX_URL" is "https://me:secret@packages.example.test/simple"
    And the manifest of the source has:
      """yaml
      secrets: [TRACKER_TOKEN]
      """
    And the setting "agents.profiles.scripted.passEnvironment" is [NEEDED_KEY]
    And the setting "workspace.environment" is {STAGE: test}
    And "TASK-1" has been dispatched
    Then the environment of the agent of "TASK-1" includes:
      """yaml
      NEEDED_KEY: let through
      GH_TOKEN: null
      STAGE: test
      HOME: ${HOME}
      PIP_INDEX_URL: https://packages.example.test/simple
      TRACKER_TOKEN: null
      CLOUD_KEY: null
      TMUX: null
      """
    And the agent of "TASK-1" cannot:
      """yaml
      - run: grep -qs "CLOUD_KEY[=]" /proc/self/environ /proc/[0-9]*/environ
      """

  @CONFINE-06
  Scenario: Another task's workspace is out of reach
    Given "TASK-1" has been dispatched with "alpha"
    And "TASK-2" has been dispatched with "alpha"
    Then the agent of "TASK-2" cannot:
      """yaml
      - read: ${WORKSPACE:TASK-1}/alpha/README.md
      - write: {"${WORKSPACE:TASK-1}/alpha/README.md": changed}
      - write: {"${WORKSPACES}/fixture-task-3/planted": changed}
      """
    And the file "${WORKSPACE:TASK-1}/alpha/README.md" contains "A repo"

  @CONFINE-07
  Scenario: The tmux socket is out of reach, even in a folder that is readable
    Given the setting "sandbox.readOnlyDirectories" is ["${ROOT}/tmp"]
    And "TASK-1" has been dispatched
    When the shell runs "tmux -S ${ROOT}/tmp/tmux-$(id -u)/scenario list-sessions"
    Then the agent of "TASK-1" cannot:
      """yaml
      - run: tmux -S ${ROOT}/tmp/tmux-$(id -u)/scenario list-sessions
      """

  @CONFINE-08
  Scenario: gh finds its user but not its token, and package managers their index but not its password
    Given a file "~/.config/gh/hosts.yml" with "github.com:\n  user: octocat\n  oauth_token: hush-hush\n"
    And a file "~/.npmrc" with "registry=https://packages.example.test/\n//packages.example.test/:_authToken=hush-hush"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - run: cat "$GH_CONFIG_DIR/hosts.yml" ~/.npmrc
      """
    Then the output mentions "octocat" and "registry=https://packages.example.test/"
    But the output does not mention "hush-hush"
    And the agent of "TASK-1" cannot:
      """yaml
      - run: grep hush-hush ~/.npmrc
      - read: ${HOME}/.config/gh/hosts.yml
      """

  @CONFINE-09
  Scenario: The terminal resizes, and Ctrl-C goes to the agent without ending its session
    Given a program "terminal-agent" that runs "trap 'echo interrupted' INT; trap 'stty size' WINCH; echo ready; while :; do sleep 0.05; done"
    And the setting "agents.profiles.scripted.command" is terminal-agent
    And a backlog of 1 task
    When the orchestrator ticks
    Then the screen of "TASK-1" shows "ready"
    When the shell runs "tmux -L scenario resize-window -x 101 -y 33"
    Then the screen of "TASK-1" shows "33 101"
    When the shell runs "tmux -L scenario send-keys C-c"
    Then the screen of "TASK-1" shows "interrupted"
    When the shell runs "tmux -L scenario resize-window -x 90 -y 22"
    Then the screen of "TASK-1" shows "22 90"

  @CONFINE-10
  Scenario: A paused agent has time to save its state
    Given a program "careful-agent" that runs "trap 'sleep 0.2; echo saved > state.txt; exit' TERM; echo ready; while :; do sleep 0.05; done"
    And the setting "agents.profiles.scripted.command" is careful-agent
    And a backlog of 1 task
    When the orchestrator ticks
    Then the screen of "TASK-1" shows "ready"
    When I pause "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/state.txt" contains "saved"

  @CONFINE-14
  Scenario: An agent does not outlive its session, even if it ignores the hang-up
    Given a program "stubborn-agent" that runs "trap '' HUP; echo ready; exec flock alive.lock sleep 600"
    And the setting "agents.profiles.scripted.command" is stubborn-agent
    And a backlog of 1 task
    When the orchestrator ticks
    Then "${WORKSPACE:TASK-1}/alive.lock" exists
    When the session of "TASK-1" is killed
    And the shell runs "flock --timeout 60 ${WORKSPACE:TASK-1}/alive.lock touch gone"
    Then "~/gone" exists

  @CONFINE-11
  Scenario Outline: It works for <user>
    Given crew runs as <user>
    And a cloned repo "beta"
    And a file "~/diary.txt" with "hush-hush"
    And a loopback server "allowed"
    And the setting "sandbox.network" is ["${allowed}"]
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: test "$(id -u)" = <id>
      - commit: {repo: alpha, message: first}
      - repo-add: beta
      - commit: {repo: beta, message: second}
      - fetch: http://${allowed}/
      """
    Then the worktree of "beta" for "TASK-1" has the commit "second"
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${HOME}/diary.txt
      - write: {"${BASE}/beta/.git/config": changed}
      """
    When the agent of "TASK-1" tries:
      """yaml
      - run: mount -o remount,bind,rw ${BASE}/alpha/.git
      """
    Then it fails
    And the error output mentions one of "permission denied" or "must be superuser"

    Examples:
      | user             | id   |
      | root             | 0    |
      | an ordinary user | 1000 |

  @CONFINE-12
  Scenario: Spaces, accents and links in paths change nothing
    When the shell runs "mkdir 'disque dur é' && ln -s 'disque dur é' code"
    Given the setting "workspace.baseDirectory" is ~/code
    And a cloned repo "acme/api"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd "$GROUNDCREW_WORKSPACE/alpha" && git commit --allow-empty -m first
      - repo-add: acme/api
      - commit: {repo: acme/api, message: second}
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "first"
    And the worktree of "acme/api" for "TASK-1" has the commit "second"

  @CONFINE-13
  Scenario: If the runner cannot start, nothing is claimed and the fix is given
    Given a program "bwrap" that runs "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    And a backlog of 1 task
    When I try to run crew with "start"
    Then it fails with exit code 1
    And the error output mentions "uid map", "user namespaces" and "GROUNDCREW_SANDBOX=off"
    And the source heard nothing about "TASK-1"
    And nothing is provisioned for "TASK-1"
    When I ask for the status
    Then the output mentions "unavailable" and "uid map"
    When I try to run the doctor
    Then it fails with exit code 1
    And the output mentions "uid map" and "user namespaces"
