@extended @sandbox
Feature: Removal after a confined agent
  A confined git keeps its stash, its tags and its side branches apart from the clone's.

  @REMOVE-14
  Scenario: A confined agent's stash, side branch and tag are saved
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/app.txt: an idea}
      - run: git -C alpha stash push -m idea
      - run: {cwd: alpha, command: 'git branch crew/aside $(git commit-tree -m aside HEAD^{tree})'}
      - run: {cwd: alpha, command: 'git tag v9 $(git commit-tree -m tagged HEAD^{tree})'}
      - commit: {repo: alpha, message: never pushed}
      - done
      """
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never pushed"
    When "${BASE}/alpha" is deleted
    Then the attic keeps the commit "On crew/fixture-task-1: idea" of "alpha"
    And the attic keeps the commit "aside" of "alpha"
    And the attic keeps the commit "tagged" of "alpha"

  @REMOVE-15
  Scenario: A restored workspace takes a confined agent again
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: first half}
      - write: {alpha/app.txt: second half}
      """
    And I clean up "TASK-1" by force
    And the agent will:
      """yaml
      - commit: {repo: alpha, message: second half}
      - done
      """
    When I restore "TASK-1"
    And I resume "TASK-1"
    Then "TASK-1" is complete as "delivered"
    And the worktree of "alpha" for "TASK-1" has the commit "first half"
    And the worktree of "alpha" for "TASK-1" has the commit "second half"

  @REMOVE-30
  Scenario: Its repository comes back from the attic as it was, and runs nothing while it is there
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && echo older > app.txt && git stash && echo newer > app.txt && git stash
      - run: cd alpha && git switch -c side && git commit --allow-empty -m aside
      - run: cd alpha && echo staged > app.txt && git add app.txt && echo later > app.txt
      - run: git -C alpha config alias.mine '!echo my alias'
      """
    And I clean up "TASK-1" by force
    And the shell runs "git gc --prune=now" in "${BASE}/alpha"
    And the shell runs "cd ${STATE}/attic/*/*/repositories/alpha.git && git fsck && ! git mine"
    When I restore "TASK-1"
    And I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git show stash@{1}:app.txt :app.txt && git status -sb && git mine
      """
    Then the output mentions "older", "staged", "## side", "MM app.txt" and "my alias"

  @REMOVE-31
  Scenario: Work that was pushed, or amended on the way, keeps no repository in the attic
    Given a cloned repo "alpha"
    And the remote of "alpha" is served over HTTPS as "forge"
    And the setting "sandbox.network" is ["${forge}"]
    And the shell runs "cp .git/config ~/config-before" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: draft}
      - progress: so that the draft is in the clone
      - run: cd alpha && git commit --amend --allow-empty -m final && git push origin HEAD
      - done
      """
    When I clean up "TASK-1"
    Then the output mentions "1 commit in alpha"
    But the output does not mention "repository"
    And the clone of "alpha" keeps the commit "draft"
    When the shell runs "diff ~/config-before .git/config && ! git show-ref | grep sandbox" in "${BASE}/alpha"
    Then the clone of "alpha" is sound

  @REMOVE-32
  Scenario: Commits and a stash outlive a clone that is renamed under the agent
    Given "TASK-1" has been dispatched with "alpha"
    When the shell runs "mv alpha renamed" in "${BASE}"
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: after the renaming}
      - run: cd alpha && echo idea > app.txt && git stash push -m idea
      """
    And I clean up "TASK-1" by force
    Then the attic keeps the commit "after the renaming" of "alpha"
    And the attic keeps the commit "On crew/fixture-task-1: idea" of "alpha"
    When the shell runs "mv renamed alpha" in "${BASE}"
    And I restore "TASK-1"
    Then the clone of "alpha" keeps the commit "after the renaming" on "crew/fixture-task-1"
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && test -z "$(git status --porcelain)" && git stash pop && cat app.txt
      """
    Then the output mentions "idea"

  @REMOVE-33
  Scenario: Commits and a stash outlive a base directory that is renamed under the agent
    Given "TASK-1" has been dispatched with "alpha"
    When the supervisor of "TASK-1" is frozen
    And the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: hello}
      - commit: {repo: alpha, message: never carried}
      - run: cd alpha && echo idea > app.txt && git stash push -m idea
      """
    And the shell runs "mv dev code"
    Given the setting "workspace.baseDirectory" is "~/code"
    When I clean up "TASK-1"
    Then nothing is left of "TASK-1"
    And the clone of "alpha" keeps the commit "never carried"
    And the attic keeps the commit "On crew/fixture-task-1: idea" of "alpha"

  @REMOVE-34
  Scenario: A paused agent goes on in a base directory that was renamed
    Given "TASK-1" has been dispatched with "alpha"
    And the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && echo idea > app.txt && git stash
      """
    And I pause "TASK-1"
    And the shell runs "mv dev code"
    And the setting "workspace.baseDirectory" is "~/code"
    When I resume "TASK-1"
    Then the agent of "TASK-1" was launched 2 times
    When the agent of "TASK-1" does:
      """yaml
      - run: cd alpha && git stash pop && git commit -am 'after the move'
      """
    Then the worktree of "alpha" for "TASK-1" has the commit "after the move"
