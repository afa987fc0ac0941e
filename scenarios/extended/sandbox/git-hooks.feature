@extended @sandbox
Feature: A repo's git hooks
  A commit that they would refuse in the clone is refused in the sandbox.

  Background:
    Given a cloned repo "alpha"
    And a file "~/check" with:
      """
      #!/bin/sh
      ! git diff --cached | grep -q TODO || { echo no todos, please; exit 1; }
      """
    And the shell runs "chmod +x check"

  @HOOKS-01
  Scenario Outline: A hook runs that is <where>
    Given I am in the folder "${BASE}/alpha"
    And the shell runs "mkdir -p tools/_ && cp ~/check tools/lint && git add tools && git commit -m lint && git push"
    And the shell runs "<install>"
    And the shell runs "echo TODO > app.txt && git add app.txt && ! git commit -m control"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - run: cd alpha && echo TODO > app.txt && git commit -am unfinished
      """
    Then it fails
    And the output mentions "no todos"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && echo finished > app.txt && git commit -am finished
      - done
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "finished"

    Examples:
      | where                             | install                                                                                                                 |
      | in an ignored folder, as husky's  | cp ~/check tools/_/pre-commit && echo '*' > tools/_/.gitignore && git config core.hooksPath tools/_                     |
      | in a folder that is only a link   | mkdir ~/mine && cp ~/check ~/mine/pre-commit && ln -s ~/mine mine && git config core.hooksPath mine                     |
      | named by an included config       | mkdir ../hooks && cp ~/check ../hooks/pre-commit && git config -f ~/team core.hooksPath ../hooks && git config include.path ~/team |
      | a link to a script and its helper | echo '$(dirname $(readlink -f $0))/lint' > tools/hook && chmod +x tools/hook && git add . && git commit -m hook && git push && ln -s ../../tools/hook .git/hooks/pre-commit |

  @HOOKS-02
  Scenario: In a repo that is added later, hooks find the programs that they name, and nothing else
    Given I am in the folder "${BASE}/alpha"
    And a file "${BASE}/alpha/.env" with "TOKEN=1"
    And a file "${BASE}/alpha/.git/hooks/pre-commit" with "#!/bin/sh\n# ${BASE}/alpha/.env\nexec ${BASE}/alpha/.venv/bin/lint\n"
    And a file "~/dotfiles/commit-msg" with "#!/bin/sh\necho checked > $1\n"
    And the shell runs "mkdir -p .venv/bin .venv/lib && cp ~/check .venv/bin/lint && ln -s ~/dotfiles/commit-msg .git/hooks && chmod +x .git/hooks/*"
    And "TASK-1" has been dispatched
    When the agent of "TASK-1" does:
      """yaml
      - repo-add: alpha
      - commit: alpha
      - run: cd alpha && echo TODO > app.txt && ! git commit -am unfinished
      """
    Then the output mentions "no todos"
    And the worktree of "alpha" for "TASK-1" has the commit "checked"
    And the agent of "TASK-1" cannot:
      """yaml
      - read: ${BASE}/alpha/.env
      - write: {"${BASE}/alpha/.venv/bin/lint": planted, "${HOME}/dotfiles/commit-msg": planted}
      """

  @HOOKS-03
  Scenario: A hook that cannot find lefthook refuses the commit
    Given a file "${BASE}/alpha/.git/hooks/pre-commit" with:
      """
      #!/bin/sh
      if test -f node_modules/.bin/lefthook; then node_modules/.bin/lefthook run pre-commit; else
        echo "Can't find lefthook in PATH"
      fi
      """
    And the shell runs "chmod +x ${BASE}/alpha/.git/hooks/pre-commit"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - commit: alpha
      """
    Then it fails
    And the output mentions "lefthook"
