@extended @sandbox
Feature: The doctor rehearses a task
  It tries in the sandbox what an agent would do, and leaves nothing behind.

  Background:
    Given a cloned repo "alpha"
    And I am in the folder "${BASE}/alpha"
    And a file "~/survey" with "git for-each-ref; git worktree list; cat .git/config; git ls-remote origin; ls -A ${BASE}/.groundcrew/worktrees ${STATE}/sessions ${STATE}/attic 2>&1 | grep rehearsal; ls -A ${STATE}/caches/layers 2>/dev/null; true"

  @REHEARSE-01
  Scenario: It names the hook's setting and the git hooks that ran, and pushes nothing
    Given the setting "workspace.prepareWorktree" is "false"
    And the setting "workspace.repositories" is {alpha: {prepareWorktree: touch stray.txt, verify: make test}}
    And a file "${BASE}/alpha/.git/hooks/post-commit" with "#!/bin/sh\ngit push origin HEAD\n"
    And the shell runs "chmod +x .git/hooks/* && sh ~/survey > ~/before"
    When I run crew with "doctor alpha"
    Then a line of the output mentions "ok", "touch stray.txt" and "workspace.repositories.alpha.prepareWorktree"
    And a line of the output mentions "warn" and "alpha/stray.txt"
    And a line of the output mentions "make test" and "workspace.repositories.alpha.verify"
    And a line of the output mentions "ok", "commit" and "post-commit"
    And a line of the output mentions "ok", "fetch" and "origin"
    And a line of the output mentions "ok", "alpha" and "agent scripted"
    When I run "sh ~/survey | diff ~/before -"
    Then the output is empty

  @REHEARSE-02
  Scenario: It fails on what works only outside the sandbox
    Given a file "~/rules" with "true"
    And a file "${BASE}/alpha/.git/hooks/pre-commit" with "#!/bin/sh\n. ~/rules\n"
    And the remote of "alpha" is served over HTTPS as "forge"
    And a program "claude" that runs "curl -s --noproxy '' https://${forge}/; . ~/rules"
    And the setting "agents" is {default: claude, profiles: {claude: {}}}
    And the shell runs "chmod +x .git/hooks/* && git commit --allow-empty -m control && sh ~/survey > ~/before"
    When I try to run crew with "doctor alpha"
    Then it fails with exit code 1
    And a line of the output mentions "fail" and "commit"
    And a line of the output mentions "fail" and "agent claude"
    And a line of the output mentions "denied" and "${forge}"
    And a line of the output mentions "ok", "fetch" and "origin"
    When I run "sh ~/survey | diff ~/before -"
    Then the output is empty
