@extended
Feature: A delivery is checked
  `crew done` runs `verify` on the commit itself, whatever else is in the worktree.

  @VERIFY-01 @sandbox
  Scenario: It is confined, sees only the commit, and is set by the default branch
    Given a cloned repo "alpha"
    And a file "~/secret" with "mine"
    And a file "${BASE}/alpha/.groundcrew/config.json" with "{hooks: {verify: 'test -e ~/ready && test ! -e ~/secret && cat fix'}}"
    And the shell runs "cd ${BASE}/alpha && git add -f . && git commit -qm check && git push -q"
    And the setting "workspace.verify" is "exit 0"
    And the setting "workspace.prepareWorktree" is "touch ~/ready"
    And the setting "notify" is "cat >> ~/heard"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd ${WORKSPACE:TASK-1}/alpha && git rm -qr .groundcrew && git commit -qm unchecked && touch fix
      - run: "! crew done --allow-dirty 2>&1"
      """
    Then the output mentions "not delivered" and "fix: No such file"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd ${WORKSPACE:TASK-1}/alpha && git add fix && git commit -qm fix && crew done
      """
    Then "TASK-1" is complete as "delivered"
    And the file "~/heard" mentions "delivered and verified"
    When I ask for the status of "TASK-1"
    Then a line of the output mentions "verify:"
    And the output mentions "passed on alpha"
    When I run "git -C ${BASE}/alpha worktree list; git -C ${BASE}/alpha for-each-ref"
    Then the output does not mention "check-"

  @VERIFY-02 @core
  Scenario: The third failure ends the run
    Given the setting "workspace.verify" is "echo 2 tests broke; exit 1"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: "! crew done && ! crew done && ! crew done 2>&1"
      """
    Then the output mentions "2 tests broke" and "has ended failed"
    And "TASK-1" is complete as "failed" with the reason "verify"

  @VERIFY-03 @sandbox
  Scenario: A call that times out leaves the check going, and the next one hears its result
    Given the setting "workspace.verify" is "sleep 1; echo 2 tests broke; exit 1"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: timeout 0.5 crew done; timeout 0.3 crew done; ! crew done 2>&1
      """
    Then the output mentions "2 tests broke" and "after 2 more"

  @VERIFY-04 @core
  Scenario: A long check holds up nothing, and a pause ends it
    Given the setting "workspace.verify" is "echo begun > ~/checking; sleep 3600"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" begins:
      """yaml
      - run: crew done
      """
    Then the file "~/checking" mentions "begun"
    When I ask for the status of "TASK-1"
    Then the output mentions "a check is under way"
    When I pause "TASK-1"
    And I ask for the status of "TASK-1"
    Then the output does not mention "under way"
    When I run "git -C ${BASE}/alpha worktree list; git -C ${BASE}/alpha for-each-ref"
    Then the output does not mention "check-"

  @VERIFY-05 @core
  Scenario: A commit that is made during the check is checked too
    Given the setting "workspace.verify" is "test ! -e late && cd ${WORKSPACE:TASK-1}/alpha && touch late && git add late && git commit -qm late"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: "! crew done 2>&1"
      """
    Then the output mentions "not delivered" and "exit status 1"

  @VERIFY-06 @core
  Scenario: With no check too, a delivery with no commits needs attention
    Given the setting "notify" is "cat >> ~/heard"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: crew done --message "tests pass"
      """
    Then the file "~/heard" mentions "delivered with no commits: tests pass"
    When I ask for the status of "TASK-1"
    Then a line of the output mentions "empty" and "no commits in alpha"

  @VERIFY-07 @sandbox
  Scenario: A submodule is checked at the commit that is delivered, or the check fails
    Given cloned repos "alpha" and "lib"
    And the shell runs "git config --global protocol.file.allow always"
    And the shell runs "git submodule add ../lib.git && git commit -m 'add lib' && git push" in "${BASE}/alpha"
    And the setting "workspace.verify" is "! grep -r broken lib"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/lib/app.txt: broken}
      - commit: {repo: alpha/lib, message: inner}
      - commit: {repo: alpha, message: outer}
      - run: "! crew done 2>&1"
      """
    Then the output mentions "not delivered" and "lib/app.txt:broken"
    When the agent of "TASK-1" does:
      """yaml
      - run: cd ${WORKSPACE:TASK-1}/alpha && echo '# hide it' >> .gitmodules && git commit -qam hide
      - run: "! crew done 2>&1"
      """
    Then the output mentions "not delivered" and "submodules of this commit could not be had"

  @VERIFY-08 @core
  Scenario: Going back to an earlier commit does not spare the branch its check
    Given the setting "workspace.verify" is "test ! -e broken"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - commit: {repo: alpha, message: sound}
      - write: {alpha/broken: it is}
      - commit: {repo: alpha, message: broken}
      - run: git -C ${WORKSPACE:TASK-1}/alpha checkout -q HEAD~ && ! crew done 2>&1
      """
    Then the output mentions "not delivered" and "exit status 1"
