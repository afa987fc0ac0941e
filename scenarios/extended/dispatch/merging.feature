@extended
Feature: Merging a delivery
  `crew merge` rebases it, checks the result, fast-forwards the default branch, and finishes the task.

  Background:
    Given the setting "sources" is [{kind: todo-txt}]
    And a cloned repo "alpha"

  @MERGE-01 @core
  Scenario: Two tasks are merged, ticked off and removed, and the next starts from them
    Given the setting "workspace.verify" is "ls > ~/checked"
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo repo:alpha id:two\n"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:one}/alpha && touch first && git add . && git commit -qm first && crew done
      """
    And the agent of "todo-txt:two" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:two}/alpha && touch second && git add . && git commit -qm second && crew done
      """
    When I run crew with "merge one two"
    Then the output mentions "Merged todo-txt:two into main of alpha" and "It is not pushed"
    And the output does not mention "attic"
    And the file "~/checked" mentions "first" and "second"
    And nothing is left of "todo-txt:two"
    When I run "grep -c '^x ' ~/todo.txt; cd ${BASE}/alpha; git status -sb; git log -2 --format=%s"
    Then the output is:
      """
      2
      ## main...origin/main [ahead 2]
      second
      first
      """
    When the shell runs "echo 'Three repo:alpha id:three' >> ~/todo.txt"
    And the orchestrator ticks
    Then the worktree of "alpha" for "todo-txt:three" has the commit "second"
    When I run crew with "merge two"
    Then the output mentions "already"

  @MERGE-02 @sandbox
  Scenario: A conflict goes back to the agent, who can rebase but cannot merge
    Given a file "~/todo.txt" with "One repo:alpha id:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:one}/alpha && echo agent > app.txt && git commit -qam agent
      - run: "! crew merge one 2>&1 && crew done"
      """
    Then the output mentions "not available inside the sandbox"
    When the shell runs "echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    And I try to run crew with "merge one"
    Then it fails with exit code 1
    And the output mentions "conflicts with main of alpha in app.txt"
    And the agent of "todo-txt:one" was given "--resume" and "in conflict: app.txt"
    And the file "${BASE}/alpha/app.txt" contains "mine"
    When the agent of "todo-txt:one" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:one}/alpha && git rebase -q -X theirs main && crew done
      """
    And I run crew with "merge one --push"
    Then the output mentions "Pushed it to origin"
    And the output does not match "commits? in|own repository"
    When I run "cd ${BASE}/alpha; git fetch -q; git log -2 --format=%s origin/main"
    Then the output is "agent\nmine"

  @MERGE-03 @sandbox
  Scenario: A task that comes after it is rebased, but not while its agent is at work
    Given a file "~/todo.txt" with "One repo:alpha id:one\nTwo repo:alpha id:two after:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:one}/alpha && for n in 1 2; do echo $n > app.txt; git commit -qam "step $n"; done; crew done
      """
    And the orchestrator ticks
    And the agent of "todo-txt:two" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:two}/alpha && echo 3 > app.txt && git commit -qam child
      """
    When the shell runs "git merge --squash crew/todo-txt-one && touch more && git add . && git commit -m squashed && git push" in "${BASE}/alpha"
    And I run crew with "merge one"
    Then the output mentions "todo-txt:one is in main"
    And the output does not match "commits? in|own repository"
    And the worktree of "alpha" for "todo-txt:two" has the commit "step 2"
    When the agent of "todo-txt:two" does:
      """yaml
      - done
      """
    And the orchestrator ticks
    And I run crew with "shell two -- sh -c 'cd ${WORKSPACE:todo-txt:two}/alpha; git log -2 --format=%s; git status -s; ls more'"
    Then the output is "child\nsquashed\nmore"
    When I run "cd ${WORKSPACE:todo-txt:two}/alpha; git log -2 --format=%s; git status -s"
    Then the output is "child\nsquashed"
    When I run crew with "merge two"
    Then the output does not match "commits? in|own repository"
    And the file "${BASE}/alpha/app.txt" contains "3"

  @MERGE-04 @core
  Scenario: Nothing moves unless every repo can, and a failed check goes back to the agent
    Given a cloned repo "beta"
    And the setting "workspace.verify" is "test ! -e poison || { echo 2 tests broke; exit 1; }"
    And a file "~/todo.txt" with "One repos:alpha,beta id:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: alpha work}
      - commit: {repo: beta, message: beta work}
      - done
      """
    And a file "${BASE}/beta/.git/refs/heads/main.lock" with "held"
    When I try to run crew with "merge one"
    Then the output mentions "cannot move main of beta"
    When I run "cd ${BASE}/alpha; git status -sb; cd ../beta; git status -sb; rm .git/refs/heads/main.lock"
    Then the output is "## main...origin/main\n## main...origin/main"
    When a file "${BASE}/beta/app.txt" with "half done"
    And I try to run crew with "merge one"
    Then the output mentions "beta is dirty: app.txt"
    When the shell runs "touch poison && git add . && git commit -qm poison" in "${BASE}/beta"
    And I try to run crew with "merge one"
    Then the output mentions "2 tests broke"
    And the agent of "todo-txt:one" was given "--resume" and "> 2 tests broke"
    When I run "git -C ${BASE}/alpha log --format=%s main"
    Then the output does not mention "alpha work"

  @MERGE-05 @long @core
  Scenario: The default branch moves during the check, and a chained task then has a conflict
    Given a file "~/todo.txt" with "One repo:alpha id:one\nTwo repo:alpha id:two after:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: parent}
      - done
      """
    And the orchestrator ticks
    And the agent of "todo-txt:two" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:two}/alpha && echo child > app.txt && git commit -qam child && crew done
      """
    When I try to run crew with "merge two"
    Then the output mentions "builds on todo-txt:one"
    When the setting "workspace.verify" is "cd ${BASE}/alpha; echo mine > app.txt; git commit -qam mine; true"
    And I run crew with "merge one"
    Then the output mentions "has moved meanwhile" and "todo-txt:two was not rebased"
    And the agent of "todo-txt:two" was given "git rebase --onto" and "in conflict: app.txt"
    When I run "git -C ${BASE}/alpha log -2 --format=%s main"
    Then the output is "parent\nmine"
    When I run crew with "done --task two"
    And the orchestrator ticks
    And the orchestrator ticks
    Then the agent of "todo-txt:two" was launched 2 times

  @MERGE-06 @long @core
  Scenario: A whole chain follows, but a dirty worktree waits
    Given a file "~/todo.txt" with "One repo:alpha id:one\nTwo @crew id:two after:one\nThree @crew id:three after:two"
    And the orchestrator ticks
    And the shell runs "touch one && git add . && git commit -qm one" in "${WORKSPACE:todo-txt:one}/alpha"
    And I run crew with "done --task one"
    And the orchestrator ticks
    And the shell runs "touch two && git add . && git commit -qm two" in "${WORKSPACE:todo-txt:two}/alpha"
    And I run crew with "done --task two"
    And the orchestrator ticks
    And the shell runs "touch three && git add . && git commit -qm three" in "${WORKSPACE:todo-txt:three}/alpha"
    And I run crew with "done --task three"
    And the shell runs "echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    And a file "${WORKSPACE:todo-txt:two}/alpha/draft" with "half done"
    When I run crew with "merge one"
    Then the output mentions "todo-txt:two is not rebased yet" and "alpha/draft"
    When the shell runs "rm ${WORKSPACE:todo-txt:two}/alpha/draft"
    And the orchestrator ticks
    And I run "cd ${WORKSPACE:todo-txt:three}/alpha; git status -s; git log -4 --format=%s"
    Then the output is "three\ntwo\none\nmine"
    When I run crew with "merge two three"
    Then the output does not mention "attic"
    When I run "git -C ${BASE}/alpha log -4 --format=%s"
    Then the output is "three\ntwo\none\nmine"

  @MERGE-07 @long @core
  Scenario: A source that cannot be told hears of it at a later tick
    Given a file "~/todo.txt" with "One repo:alpha id:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - done
      """
    When the shell runs "mv ~/todo.txt ~/aside && mkdir ~/todo.txt"
    And I run crew with "merge one"
    Then the output mentions "each tick will try again"
    And nothing is left of "todo-txt:one"
    When the shell runs "rmdir ~/todo.txt && mv ~/aside ~/todo.txt"
    And the orchestrator ticks
    And I run "grep -c '^x ' ~/todo.txt"
    Then the output is "1"
    And the agent of "todo-txt:one" was launched 1 time

  @MERGE-08 @long @core
  Scenario: From the dashboard
    Given a file "~/todo.txt" with "One repo:alpha id:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: the work}
      - done
      """
    When I open the dashboard
    Then the terminal shows "delivered"
    When I press "m"
    Then the terminal shows "y/n"
    When I press "y"
    Then the terminal shows "There are no tasks"
    And nothing is left of "todo-txt:one"
    When I run "git -C ${BASE}/alpha log -1 --format=%s"
    Then the output is "the work"

  @MERGE-09 @core
  Scenario: A rebase neither delivers what was committed after the delivery, nor calls it checked
    Given the setting "workspace.verify" is "true"
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo @crew id:two after:one"
    And the orchestrator ticks
    And the shell runs "touch one && git add . && git commit -qm one" in "${WORKSPACE:todo-txt:one}/alpha"
    And I run crew with "done --task one"
    And the orchestrator ticks
    And the shell runs "touch two && git add . && git commit -qm two" in "${WORKSPACE:todo-txt:two}/alpha"
    And I run crew with "done --task two"
    And the shell runs "touch draft && git add . && git commit -qm draft" in "${WORKSPACE:todo-txt:two}/alpha"
    And the shell runs "echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    When I run crew with "merge one"
    And I run "cd ${WORKSPACE:todo-txt:two}/alpha; git log -4 --format=%s"
    Then the output is "draft\ntwo\none\nmine"
    When I run "cd ${WORKSPACE:todo-txt:two}/alpha; crew status two --json | grep -E 'delivered.: *.'$(git rev-parse HEAD~)"
    And I run crew with "status two"
    Then the output mentions "which is not its newest commit"

  @MERGE-10 @core
  Scenario: A commit on a detached HEAD is not taken for merged because its branch is
    Given a file "~/todo.txt" with "One repo:alpha id:one"
    And the orchestrator ticks
    And the shell runs "touch one && git add . && git commit -qm one" in "${WORKSPACE:todo-txt:one}/alpha"
    And I run crew with "done --task one"
    And the shell runs "git checkout -q --detach && echo later > app.txt && git commit -qam later" in "${WORKSPACE:todo-txt:one}/alpha"
    And the shell runs "git merge crew/todo-txt-one && echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    When I try to run crew with "merge one"
    Then the output mentions "conflicts with main of alpha in app.txt"

  @MERGE-11 @long @core
  Scenario: A merge that was killed just after the fast-forward adds nothing a second time
    Given a file "~/todo.txt" with "One repo:alpha id:one"
    And the orchestrator ticks
    And the shell runs "git commit -q --allow-empty -m release" in "${WORKSPACE:todo-txt:one}/alpha"
    And I run crew with "done --task one"
    And the shell runs "echo mine > app.txt && git commit -qam mine" in "${BASE}/alpha"
    And a file "~/killer/git" with:
      """
      #!/bin/sh
      PATH=$(echo "$PATH" | cut -d: -f2-)
      case "$*" in *"update-ref -m crew merge"*) git "$@"; kill -9 $PPID ;; *) exec git "$@" ;; esac
      """
    When I run "chmod +x ~/killer/git; ! PATH=~/killer:$PATH crew merge one"
    And I run crew with "merge one"
    Then the output mentions "todo-txt:one is in main"
    When I run "git -C ${BASE}/alpha log -2 --format=%s"
    Then the output is "release\nmine"

  @MERGE-12 @long @core
  Scenario: A follow-up is not merged without the delivery that was reverted before it
    Given a file "~/todo.txt" with "One repo:alpha id:one"
    And the orchestrator ticks
    And the shell runs "touch one && git add . && git commit -qm one" in "${WORKSPACE:todo-txt:one}/alpha"
    And I run crew with "done --task one"
    And the shell runs "git merge crew/todo-txt-one && git revert --no-edit HEAD" in "${BASE}/alpha"
    And I run crew with "resume one --message more"
    And the shell runs "touch two && git add . && git commit -qm two" in "${WORKSPACE:todo-txt:one}/alpha"
    And I run crew with "done --task one"
    When I try to run crew with "merge one"
    Then the output mentions "merged, and then reverted"
    When the shell runs "git revert --no-edit HEAD" in "${BASE}/alpha"
    And I run crew with "merge one"
    And I run "git -C ${BASE}/alpha ls-files one two"
    Then the output is "one\ntwo"
