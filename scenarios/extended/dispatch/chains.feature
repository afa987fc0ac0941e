@extended
Feature: A task comes after another

  Background:
    Given the setting "sources" is [{kind: todo-txt}]
    And a cloned repo "alpha"

  @CHAIN-01 @sandbox
  Scenario: It waits for the delivery and a follow-up, starts from the branch, and is measured against it
    Given a file "~/todo.txt" with "One repo:alpha id:one\nTwo id:two after:ONE @crew"
    When the orchestrator ticks
    Then "todo-txt:two" is queued as "ineligible" because of "after todo-txt:one"
    When the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: first step}
      - done: delivered
      """
    And I run crew with "resume one --message again"
    And the orchestrator ticks
    Then "todo-txt:two" is queued as "ineligible" because of "is running"
    When I run crew with "done --task one"
    And the orchestrator ticks
    Then the worktree of "alpha" for "todo-txt:two" has the commit "first step"
    When I ask for the status of "todo-txt:two"
    Then the output mentions "alpha: no commits" and "alpha on crew/todo-txt-one"
    When the agent of "todo-txt:two" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:two}/alpha && echo more > second && git add . && git commit -qm second
      """
    And I ask for the status of "todo-txt:two"
    Then the output mentions "alpha: 1 commit, 1 file changed"

  @CHAIN-02 @core
  Scenario: Work is handed on through a task of another repo, and after a reap
    Given a cloned repo "beta"
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo repo:beta id:two after:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - commit: {repo: alpha, message: first step}
      - done: delivered
      """
    And the orchestrator ticks
    And the agent of "todo-txt:two" does:
      """yaml
      - commit: {repo: beta, message: second step}
      - done: delivered
      """
    And the shell runs "sed -i.bak 's/^/x /' ~/todo.txt"
    And the orchestrator ticks
    And nothing is left of "todo-txt:two"
    When a file "~/todo.txt" with "Three repo:beta id:three after:two"
    And the shell runs "rm -r ${STATE}/ledger"
    And the orchestrator ticks
    And I add the repo "alpha" to "todo-txt:three"
    Then the worktree of "beta" for "todo-txt:three" has the commit "second step"
    And the worktree of "alpha" for "todo-txt:three" has the commit "first step"

  @CHAIN-03 @core
  Scenario: Once the parent is squashed into the default branch, it starts from there
    Given a file "~/todo.txt" with "One repo:alpha id:one\nTwo repo:alpha id:two after:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - run: cd ${WORKSPACE:todo-txt:one}/alpha && echo work > first && git add . && git commit -qm first
      - done: delivered
      """
    When the shell runs "git merge --squash crew/todo-txt-one && git commit -m squashed && git push" in "${BASE}/alpha"
    And the orchestrator ticks
    Then the worktree of "alpha" for "todo-txt:two" has the commit "squashed"

  @CHAIN-04 @core
  Scenario: What can never start is explained
    Given a file "~/todo.txt" with:
      """
      One repo:alpha id:one
      Two @crew id:two after:one
      Hen @crew id:hen after:egg
      Egg @crew id:egg after:todo-txt:hen
      Typo @crew id:typo after:onr
      Both @crew id:both after:one,two
      """
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - done: failed
      """
    When the orchestrator ticks
    Then "todo-txt:two" is queued as "ineligible" because of "todo-txt:one, which ended failed"
    And "todo-txt:hen" is queued as "ineligible" because of "cycle"
    And "todo-txt:egg" is queued as "ineligible" because of "cycle"
    And "todo-txt:typo" is queued as "ineligible" because of "check that id"
    And "todo-txt:both" is queued as "ineligible" because of "only one"
    When I run crew with "start two --force"
    Then "todo-txt:two" is running with a worktree of "alpha"

  @CHAIN-05 @core
  Scenario: It gets its parent's unpushed work in a submodule, though the clone's own files are behind
    Given a cloned repo "lib"
    And the shell runs "git config --global protocol.file.allow always"
    And the shell runs "git submodule add ../lib.git && git commit -m 'add lib' && git push && git checkout -q HEAD~" in "${BASE}/alpha"
    And a file "~/todo.txt" with "One repo:alpha id:one\nTwo @crew id:two after:one"
    And the orchestrator ticks
    And the agent of "todo-txt:one" does:
      """yaml
      - write: {alpha/lib/app.txt: patched}
      - commit: {repo: alpha/lib, message: inner}
      - commit: {repo: alpha, message: outer}
      - done: delivered
      """
    When the orchestrator ticks
    Then the file "${WORKSPACE:todo-txt:two}/alpha/lib/app.txt" contains "patched"
