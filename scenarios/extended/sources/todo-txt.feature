@extended
Feature: The todo.txt source

  Background:
    Given the setting "sources" is [{kind: todo-txt}]
    And a cloned repo "alpha"

  @TODO-01 @sandbox
  Scenario: From a line to a reaped workspace, confined
    Given a file "~/todo.txt" with:
      """
      Buy milk @shop
      (A) Fix the login repo:alpha
      Call the café
      """
    And "~/todo.txt" is saved with a byte-order mark and CRLF
    And the shell runs "cp todo.txt original.txt" in "~"
    When the orchestrator ticks
    Then "todo-txt:fix-the-login-7c1e0d" is running with a worktree of "alpha"
    And there is 1 session
    When the agent of "todo-txt:fix-the-login-7c1e0d" does:
      """yaml
      - done: delivered
      - exit
      """
    And the orchestrator ticks
    Then the file "~/todo.txt" contains "repo:alpha id:fix-the-login-7c1e0d crew:delivered"
    And "todo-txt:fix-the-login-7c1e0d" is complete as "delivered"
    When the shell runs "sed 's/ id:fix-the-login-7c1e0d crew:delivered//' todo.txt | cmp - original.txt" in "~"
    And the shell runs "sed -i.bak 's/^(A) Fix/x Mend/' todo.txt" in "~"
    And the orchestrator ticks
    Then nothing is left of "todo-txt:fix-the-login-7c1e0d"

  @TODO-02 @core
  Scenario: Removing the tag runs a failed task again
    Given a file "~/todo.txt" with "Fix it @crew id:1"
    And the orchestrator ticks
    And the agent of "todo-txt:1" does:
      """yaml
      - done: failed
      """
    And the file "~/todo.txt" contains "crew:failed"
    When a file "~/todo.txt" with "Fix it properly @crew id:1"
    And the orchestrator ticks
    Then the agent of "todo-txt:1" was launched 2 times
    And the agent of "todo-txt:1" was given "Fix it properly"

  @TODO-03 @core
  Scenario: Priorities and blockers decide what runs
    Given the setting "orchestrator.maximumInProgress" is 1
    And a file "~/todo.txt" with:
      """
      Some day @crew id:later
      (A) Deploy @crew id:deploy blocked:build
      (B) Build @crew id:build
      """
    When the orchestrator ticks
    Then "todo-txt:build" is running
    And "todo-txt:deploy" is queued as "ineligible" because of "blocked:build"
    And "todo-txt:later" is queued as "slots-full"

  @TODO-04 @sandbox
  Scenario: A linked file works confined, and a line that an app archives is reaped
    Given a file "~/notes/tasks.txt" with "Fix it @crew id:1"
    And the shell runs "ln -s notes/tasks.txt todo.txt" in "~"
    And the orchestrator ticks
    When the agent of "todo-txt:1" does:
      """yaml
      - done: delivered
      - exit
      """
    Then the file "~/notes/tasks.txt" contains "crew:delivered"
    When the shell runs "sed 's/^/x /' todo.txt > done.txt && : > todo.txt" in "~"
    And the orchestrator ticks
    Then nothing is left of "todo-txt:1"

  @TODO-05 @sandbox
  Scenario: Someone with no todo.txt yet has a healthy, empty backlog
    When I run the source doctor
    Then a line of the output mentions "todo-txt" and "healthy"
    And "~/todo.txt" does not exist

  @TODO-06 @core
  Scenario: A held-back line can be started by name
    Given a file "~/todo.txt" with "Fix it @crew id:1 crew:stopped"
    When the orchestrator ticks
    Then nothing is provisioned for "todo-txt:1"
    When I start "todo-txt:1"
    Then "todo-txt:1" is running
    And the file "~/todo.txt" does not contain "crew:stopped"

  @TODO-07 @sandbox
  Scenario: An exported TODO_FILE names the backlog, also for a confined agent's report
    Given a file "~/notes/work.txt" with "Fix it @crew id:1"
    And the variable "TODO_FILE" is "${HOME}/notes/work.txt"
    When the orchestrator ticks
    And the agent of "todo-txt:1" does:
      """yaml
      - done: delivered
      """
    Then the file "~/notes/work.txt" contains "crew:delivered"

  @TODO-08 @core
  Scenario: A line that is cut while its task ends, and pasted back, does not run again
    Given a file "~/todo.txt" with "Fix it @crew id:1"
    And the orchestrator ticks
    And the file "~/todo.txt" contains "crew:running"
    When the shell runs "cp todo.txt clipboard && : > todo.txt" in "~"
    And the agent of "todo-txt:1" does:
      """yaml
      - done: delivered
      """
    And the orchestrator ticks
    And the shell runs "cat clipboard > todo.txt" in "~"
    And the orchestrator ticks
    Then "todo-txt:1" is queued as "ineligible" because of "its run has ended"
    When the shell runs "sed 's/ crew:running//' clipboard > todo.txt" in "~"
    And the orchestrator ticks
    Then the agent of "todo-txt:1" was launched 2 times

  @TODO-09 @core
  Scenario: An old copy that an editor saves runs nothing again, however often the task has run
    Given a file "~/todo.txt" with "Fix it @crew id:1"
    And the agent will:
      """yaml
      - done: delivered
      """
    And the shell runs "cp todo.txt first" in "~"
    And the orchestrator ticks
    And "todo-txt:1" is complete as "delivered"
    When the shell runs "sed 's/ crew:delivered//' todo.txt > second && cat second > todo.txt" in "~"
    And the orchestrator ticks
    Then the agent of "todo-txt:1" was launched 2 times
    And "todo-txt:1" is complete as "delivered"
    When the shell runs "cat second > todo.txt" in "~"
    And the orchestrator ticks
    Then "todo-txt:1" is queued as "ineligible" because of "before it ran"
    When the shell runs "cat first > todo.txt" in "~"
    And the orchestrator ticks
    Then "todo-txt:1" is queued as "ineligible" because of "before it ran"

  @TODO-10 @core
  Scenario: A line whose launch was interrupted is offered again
    Given a file "~/todo.txt" with "Fix it repo:alpha id:1"
    And the setting "workspace.prepareWorktree" is "test -e ~/begun || { touch ~/begun; sleep 60; }"
    And the orchestrator is ticking in the background
    And "~/begun" exists
    When the orchestrator is interrupted
    And the orchestrator ticks 2 times
    Then "todo-txt:1" is running with a worktree of "alpha"

  @TODO-11 @core
  Scenario: Ids that would give one slug are kept apart, and still name their tasks
    Given a file "~/todo.txt" with:
      """
      Login @crew id:登录
      Sign up @crew id:注册
      One compiler @crew id:c++
      Another @crew id:c#
      """
    When the orchestrator ticks
    Then there are 4 sessions
    When I run crew with "done --task 注册"
    Then the file "~/todo.txt" contains "crew:delivered\nOne compiler"
    When I run crew with "done --task c#"
    And the shell runs "grep 'id:c#' todo.txt | sed 's/^/x /' > ticked && cat ticked > todo.txt" in "~"
    And the orchestrator ticks
    Then there are 3 sessions

  @TODO-12 @core
  Scenario: A task that began under its plain id keeps it, and does not start beside itself
    Given a file "~/todo.txt" with "One compiler @crew id:c++"
    And the orchestrator ticks
    And the agent of "todo-txt:c++" does:
      """yaml
      - done: failed
      """
    When a file "~/todo.txt" with "One compiler, again @crew id:c++\nAnother @crew id:c#"
    And the orchestrator ticks
    Then the agent of "todo-txt:c++" was launched 2 times
    And there are 2 sessions

  @TODO-13 @core
  Scenario: A restored task's line says that it is under way, until it is cleaned up again
    Given a file "~/todo.txt" with "Fix it @crew id:1"
    And the orchestrator ticks
    And the agent of "todo-txt:1" does:
      """yaml
      - write: {notes.md: findings}
      - done: delivered
      """
    And I clean up "todo-txt:1"
    When I restore "todo-txt:1"
    Then "todo-txt:1" is paused
    And the file "~/todo.txt" contains "crew:running"
    When I clean up "todo-txt:1"
    Then the file "~/todo.txt" contains "crew:delivered"
    When the shell runs "sed 's/^/x /' todo.txt > ticked && cat ticked > todo.txt" in "~"
    And I restore "todo-txt:1"
    Then the output mentions "ticked off"
    And "todo-txt:1" is paused

  @TODO-14 @core
  Scenario: The watcher sees a new file and a replaced one, long before its next poll
    Given the orchestrator is watching in the background
    And "${STATE}/source-scratch/todo-txt" exists
    When a file "~/todo.txt" with "Fix it @crew id:1"
    Then "todo-txt:1" is running
    When the shell runs "(cat todo.txt; echo; echo 'And this @crew id:2') > new && mv new todo.txt" in "~"
    Then "todo-txt:2" is running

  @TODO-15 @core
  Scenario: An old copy that is saved after the line was ticked off runs nothing again
    Given a file "~/todo.txt" with "Fix it @crew id:1"
    And the agent will:
      """yaml
      - done: delivered
      """
    And the shell runs "cp todo.txt buffer" in "~"
    And the orchestrator ticks
    And "todo-txt:1" is complete as "delivered"
    And the shell runs "sed 's/^/x /' todo.txt > ticked && cat ticked > todo.txt" in "~"
    And the orchestrator ticks
    When the shell runs "cat buffer > todo.txt" in "~"
    And the orchestrator ticks
    Then "todo-txt:1" is queued as "ineligible" because of "before it ran"
