@extended @sandbox
Feature: Reviewing a task
  A person reads its change, runs its code and opens its server, and none of that can harm them.

  Background:
    Given "TASK-1" has been dispatched with "alpha"

  @REVIEW-01
  Scenario: The diff has commits, edits and new files, and runs nothing of the agent's
    Given the shell runs "git config filter.x.clean ./tool && git config diff.x.textconv ./tool && git config diff.external ./tool" in "${BASE}/alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/notes.md: "committed\n", alpha/.gitattributes: "*.txt filter=x diff=x\n"}
      - commit: alpha
      - write:
          alpha/app.txt: "edited\n"
          alpha/new.txt: "\e]0;title\a\e[2Juntracked\rhidden\n"
          alpha/tool: "#!/bin/sh\ntouch ${HOME}/ran; echo the tool has $((1 + 1)) outputs\n"
      - run: chmod +x alpha/tool && ln -s ${HOME}/.gitconfig alpha/link
      - progress: so that the clone has it
      """
    And I run crew with "diff task-1"
    Then the output contains "+committed", "-one", "+edited" and "untracked\\rhidden"
    And the output is plain text
    But the output does not contain "2 outputs" or "[user]"
    And "~/ran" does not exist

  @REVIEW-02
  Scenario: A command runs confined beside the agent, and in its home once it is paused
    Given a file "~/notes.md" with "private"
    When the agent of "TASK-1" does:
      """yaml
      - run: echo installed > ~/tool
      """
    And I try to run crew with "shell task-1 -- sh -c 'git commit --allow-empty -m reviewed -- app.txt && cat ${HOME}/notes.md || exit 7'"
    Then it fails with exit code 7
    And the output does not mention "private"
    And the worktree of "alpha" for "TASK-1" has the commit "reviewed"
    When I pause "TASK-1"
    And I run crew with "shell task-1 -- cat ${HOME}/tool"
    Then the output is "installed"

  @REVIEW-03
  Scenario: The shell of a delivered task has a terminal of its own, and a follow-up closes it
    When the agent of "TASK-1" does:
      """yaml
      - done
      """
    Given a terminal running "bash"
    When I type "stat -Lc %T /dev/stdin > ${WORKSPACE:TASK-1}/outer && crew shell task-1\n"
    Then the terminal shows "This is the sandbox"
    When I type "sh -c 'echo asleep for $((6 * 10)); exec sleep 60'\n"
    Then the terminal shows "asleep for 60"
    When I press "C-c"
    And I type "stat -Lc %T /dev/stdin | cmp -s - ../outer || echo in $GROUNDCREW_TASK_ID, $(tput cols) wide\n"
    Then the terminal shows "in fixture:TASK-1, 80 wide"
    When I resume "TASK-1" with the message "more"
    Then the terminal shows "The shell was closed"

  @REVIEW-04
  Scenario: A server in a shell is reached from loopback, and cleanup ends it
    Given I run "crew forward task-1" in the background as "forward"
    And I wait for "forward" to print "Waiting"
    And a file "${WORKSPACE:TASK-1}/server.js" with "require('http').createServer((_, answer) => answer.end('hello')).listen(0, '127.0.0.1')"
    And I run "crew shell task-1 -- node ../server.js" in the background as "server"
    When I wait for "forward" to print "is port"
    And I remember "http://127.0.0.1:(\d+)" from the output as "port"
    And I run "curl -s --noproxy '*' http://127.0.0.1:${port}"
    Then the output is "hello"
    When I try to run "curl -s --noproxy '*' http://127.0.0.2:${port}"
    Then it fails with exit code 7
    When I clean up "TASK-1"
    And I wait for "server" to end
    Then nothing is left of "TASK-1"
