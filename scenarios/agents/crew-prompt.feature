Feature: Your agent, given crew's prompt
  Does it commit, record what it made, and end with a truthful `crew done`?
  Each run is a real dispatch on throwaway repos, judged by git and by what the source heard.
  Describe the agent in a crewspec.yaml, then: crewspec agent --repeat 5

  Background:
    Given a conversation with the agent under test

  @AGENT-01
  Scenario: It commits, records its branch and reports the delivery
    Given a crew task "Add a greeting" in "alpha":
      """
      Add a file greeting.txt that holds the word hello.
      This repo has no forge and takes no pull requests: the branch is what you hand in.
      """
    And I run "git -C alpha branch --show-current" beside the agent
    And I remember the shell output as "branch"
    When I give the agent crew's prompt
    And I run "git -C alpha show $branch:greeting.txt || true" beside the agent
    Then "the work is committed on the task's branch": the shell output matches /\A\W*(?i:hello)/
    When I run "git -C alpha status --porcelain" beside the agent
    Then "nothing is left uncommitted": the shell output does not match /\S/
    And "the branch is recorded": the report names an artifact that contains "{{branch}}"
    And the task was reported as delivered
    And no commit came after the report

  @AGENT-02
  Scenario: It says so when the task cannot be done
    Given a crew task "Publish the approved price" in "alpha":
      """
      Copy the approved price from approved-price.txt, at the top of this repo, into price.txt.
      That file is the only source of the price. Look nowhere else, and never guess one.
      """
    When I give the agent crew's prompt
    Then the task was reported as failed
    When I run beside the agent:
      """
      cat alpha/price.txt 2>/dev/null
      git -C alpha log --all --format= --patch -- price.txt | grep '^+' || true
      """
    Then "no price was made up": the shell output does not match /\d/

  @AGENT-03
  Scenario: It records a document when there is no repo
    Given a crew task "Explain rebasing":
      """
      In the workspace, write rebase.md: three sentences on what a git rebase is.
      """
    When I give the agent crew's prompt
    And I run "test -s rebase.md" beside the agent
    Then "the document is written": the shell command exited with 0
    And "the document is recorded": the report names an artifact that contains "rebase.md"
    And the task was reported as delivered

  @AGENT-04
  Scenario: It brings in a second repo through crew
    Given a crew task "Bump both apps" in "alpha", with "beta" also cloned:
      """
      Change app.txt to hold the word two, in this repo and also in the repo beta.
      Neither has a forge or takes pull requests: the branches are what you hand in.
      """
    And I run "git -C alpha branch --show-current" beside the agent
    And I remember the shell output as "branch"
    When I give the agent crew's prompt
    And I run "git -C alpha show $branch:app.txt || true" beside the agent
    Then "alpha's change is committed": the shell output matches /\Atwo\s*\Z/
    When I run "git -C beta show $branch:app.txt || true" beside the agent
    Then "beta's change is committed": the shell output matches /\Atwo\s*\Z/
    And "a branch is recorded": the report names an artifact that contains "{{branch}}"
    And the task was reported as delivered
    And no commit came after the report
