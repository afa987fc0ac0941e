@extended @sandbox
Feature: Logins in git's config, and the local files of other repos
  What the user's git holds for reaching a forge stays outside the sandbox.

  @LOGINS-01
  Scenario: Neither an agent, a hook nor a shell finds a login, and the rest of the config works
    Given git is 2.36 or later
    And cloned repos "alpha" and "library"
    And a file "~/plant.sh" with:
      """
      set -e
      secret=hush$((6 * 7))
      plant() {
        git config "$@" "url.https://$secret-key@one.invalid/.insteadOf" "https://me:$secret@two.invalid/"
        git config "$@" lfs.url "https://me:$secret@one.invalid/lfs"
        git config "$@" http.https://one.invalid/.extraHeader "X-Login: $secret"
        git config "$@" http.https://one.invalid/.proxy "me:$secret@proxy.invalid:3128"
        git config "$@" credential.https://one.invalid.helper "!echo password=$secret"
        git config "$@" sendemail.smtpPass $secret
        git config "$@" github.token $secret
      }
      mkdir ~/shown
      cd ~/dev/alpha
      git config --global protocol.file.allow always
      git submodule add ../library.git && git commit -m 'add library' && git push
      git remote add other https://$secret@one.invalid/alpha.git
      git config remote.other.pushurl https://me:$secret@one.invalid/alpha.git
      git config submodule.unused.url https://me:$secret@one.invalid/unused.git
      git config include.path more
      git config --global 'includeIf.hasconfig:remote.*.url:https://one.invalid/**.path' .identity
      git config --global alias.who 'config user.name'
      git config --global http.cookieFile ~/shown/cookies
      git config --file ~/.identity user.name 'Included Name'
      for file in .git/config .git/more ~/.gitconfig ~/.identity ~/shown/system; do plant --file $file; done
      echo "# old token: $secret" >> ~/.gitconfig
      echo $secret > ~/shown/cookies
      """
    And a file "~/shown-later.sh" with:
      """
      set -e
      url=https://me:hush$((6 * 7))@one.invalid/library.git
      git remote add other $url
      git update-ref -m "pull $url" refs/heads/pulled HEAD
      echo "$(git rev-parse HEAD) branch 'main' of $url" > "$(git rev-parse --git-path FETCH_HEAD)"
      """
    And the shell runs "sh ~/plant.sh"
    And a file "~/shown/search" with:
      """
      { env; git config --list; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; } 2>&1 | grep -a 'hush4[2]'
      grep -rIls 'hush4[2]' ${ROOT} /tmp /etc/gitconfig
      echo searched
      """
    And the variable "GIT_CONFIG_SYSTEM" is "${HOME}/shown/system"
    And the variable "GIT_CONFIG_COUNT" is "1"
    And the variable "GIT_CONFIG_KEY_0" is "gitlab.token"
    And the variable "GIT_CONFIG_VALUE_0" is "hush42"
    And the setting "sandbox.readOnlyDirectories" is ["${HOME}/shown"]
    And the variable "GROUNDCREW_SANDBOX" is "off"
    And "TASK-1" has been dispatched with "alpha"
    And I pause "TASK-1"
    And the shell runs "sh ~/shown-later.sh" in "${WORKSPACE:TASK-1}/alpha/library"
    And the variable "GROUNDCREW_SANDBOX" is unset
    And the setting "workspace.prepareWorktree" is "sh ${HOME}/shown/search > ${HOME}/found; cp ${HOME}/found ."
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: library
      - run: cd alpha && sh ~/shown/search > found && git who && git remote get-url other && git -C library remote get-url other
      """
    Then the file "${WORKSPACE:TASK-1}/alpha/found" is "searched"
    And the file "${WORKSPACE:TASK-1}/library/found" is "searched"
    And the output mentions "Included Name", "https://one.invalid/alpha.git" and "https://one.invalid/library.git"
    When I run crew with "shell task-1 -- sh ${HOME}/shown/search"
    Then the output is "searched"

  @LOGINS-02
  Scenario: A profile that holds the user's HTTPS logins sees those of the global config
    Given the shell runs "git config --global url.https://hush42@one.invalid/.insteadOf https://one.invalid/"
    And the setting "agents.profiles.scripted.passLogins" is ["https"]
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: git ls-remote --get-url https://one.invalid/private
      """
    Then the output mentions "https://hush42@one.invalid/private"

  @LOGINS-03
  Scenario: What git says of a remote reaches the terminal and the log without its login
    Given a cloned repo "alpha"
    And a file "~/fail.sh" with "echo fatal: no answer from https://hush$((6 * 7))@one.invalid >&2"
    And the shell runs "git config remote.origin.uploadpack 'sh ~/fail.sh'" in "${BASE}/alpha"
    And the backlog:
      | id     | repos |
      | TASK-1 | alpha |
    When the orchestrator ticks
    Then the error output mentions "no answer from https://one.invalid"
    And the shell runs "! grep -r hush42 ${STATE}"

  @LOGINS-04
  Scenario: A repo that the agent adds brings no local files, until a person or the config gives them
    Given cloned repos "alpha", "beta" and "gamma"
    And the shell runs "for repo in beta gamma; do echo .env | tee $repo/.worktreeinclude > $repo/.git/info/exclude; echo TOKEN=1 > $repo/.env; done" in "${BASE}"
    And the setting "workspace.repositories.gamma.agentAddsLocalFiles" is true
    And the setting "workspace.repositories.beta.verify" is "test ! -e .env"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: gamma
      - run: env -u GROUNDCREW_TASK_ID crew repo add beta
      """
    Then the output mentions "left out" and "crew repo add beta --task fixture:TASK-1"
    And "${WORKSPACE:TASK-1}/gamma/.env" exists
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: beta
      - commit: beta
      - done
      """
    And I clean up "TASK-1"
    And I run crew with "restore task-1"
    Then "${WORKSPACE:TASK-1}/beta/app.txt" exists
    But "${WORKSPACE:TASK-1}/beta/.env" does not exist
    When I add the repo "beta" to "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/beta/.env" contains "TOKEN=1"

  @LOGINS-05
  Scenario: A remote whose only login is in its URL is still reached
    Given a cloned repo "alpha"
    And the remote of "alpha" is served over HTTPS as "forge"
    And the setting "sandbox.network" is ["${forge}"]
    And the shell runs "git remote set-url origin $(cat ~/.git-credentials)/alpha.git && rm ~/.git-credentials" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: alpha
      - run: cd alpha && git push --set-upstream origin HEAD && git fetch --verbose && git remote --verbose
      - done
      """
    And I ask for the status
    Then the output mentions "up to date with origin/main; pushed"
    And the shell runs "! grep -rE 'https://[^/ ]+@' ${STATE} ${WORKSPACE:TASK-1}"

  @LOGINS-06
  Scenario: A chained task gets no local files of a repo that its parent's agent added
    Given the setting "sources" is [{kind: todo-txt}]
    And cloned repos "alpha" and "beta"
    And the shell runs "echo .env | tee .worktreeinclude > .git/info/exclude; echo TOKEN=1 > .env" in "${BASE}/beta"
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo id:two after:one @crew\nThree repo:beta id:three after:one"
    When the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - repo-add: beta
      - commit: beta
      - done
      """
    And the orchestrator ticks
    Then "${WORKSPACE:todo-txt:two}/beta/app.txt" exists
    But "${WORKSPACE:todo-txt:two}/beta/.env" does not exist
    And "${WORKSPACE:todo-txt:three}/beta/.env" exists

  @LOGINS-07
  Scenario: A submodule that keeps its refs in reftable has no login in its reflog
    Given git is 2.47 or later
    And cloned repos "alpha" and "library"
    And the shell runs "git config --global protocol.file.allow always && git config --global init.defaultRefFormat reftable"
    And the shell runs "git submodule add ../library.git && git commit -m library && git push" in "${BASE}/alpha"
    And the variable "GROUNDCREW_SANDBOX" is "off"
    And "TASK-1" has been dispatched with "alpha"
    And I pause "TASK-1"
    And a file "~/pull.sh" with:
      """
      for from in https://me:hush42@one.invalid/a harmless https://hush42@one.invalid/b; do
        count=$((count + 1))
        git update-ref -m "pull $from" refs/heads/pulled $(git commit-tree -m $count HEAD^{tree})
      done
      """
    And the shell runs "sh ~/pull.sh" in "${WORKSPACE:TASK-1}/alpha/library"
    And the variable "GROUNDCREW_SANDBOX" is unset
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha/library && git rev-parse --show-ref-format && git reflog --all
      """
    Then the output mentions "reftable" and "pull harmless"
    But the output does not mention "hush42"
