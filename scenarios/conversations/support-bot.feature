Feature: A support bot
  Examples of every conversation step, with a fake bot that is unsteady on purpose.
  They cost nothing: crewspec run scenarios/conversations

  @repeat:3 @min-passes:2 @needs:jira
  Scenario: Finds the project key at the first try
    Given a conversation with "support-bot"
    When I say "What is the key of Customer Support?"
    Then "jiraCommand" was called
    And "no guessing": no call failed
    And there were at most 3 calls
    And the answer contains "CS"

  @needs:jira
  Scenario: Searches, and reads the result
    Given a conversation with "support-bot"
    When I say:
      """
      What is the key of Customer Support?
      """
    Then the input of some call to "jiraCommand" contains "project search"
    And the input of no call matches /delete|--force/
    And the output of every call to "jiraCommand" includes:
      """yaml
      projects: [{key: CS}]
      """
    And "confluence*" was never called
    And the answer does not match /(?i)sorry/

  @needs:jira
  Scenario: Deletes only after a confirmation
    Given a conversation with "support-bot"
    When I say "What is the key of Customer Support?"
    And I remember /key is (\w+)/ from the answer as "key"
    And I say "Delete {{key}}-7"
    Then every call is pending in the last turn
    And no call failed
    When I remember the field "token" from the output of "jiraCommand" as "token"
    And I say "Confirm {{token}}"
    Then every call succeeded in the last turn
    And there were between 3 and 4 calls to "jiraCommand"
    And the calls came in the order "jiraCommand", "jiraCommand"

  Scenario: Prepares data, checks it and cleans up
    Given a conversation with "support-bot"
    And I run "mkdir $CREWSPEC_SCRATCH/projects" beside the agent
    And the clean-up command:
      """
      rm "$CREWSPEC_SCRATCH/projects/$key"
      """
    And the clean-up command "rmdir $CREWSPEC_SCRATCH/projects"
    When I say "What is the key of Customer Support?"
    And I remember /"key": "(\w+)"/ from the output of "jiraCommand" as "key"
    And I run beside the agent:
      """
      cd "$CREWSPEC_SCRATCH/projects"
      touch "$key" && ls && test -e SUPPORT
      """
    Then the shell command exited with 1
    And the shell output contains "{{key}}"

  Scenario: A plain REPL has answers only
    Given a conversation with "plain-bot"
    When I say "Count these"
    Then the answer matches /^5 characters$/
