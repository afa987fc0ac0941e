@extended @real-agents @sandbox
Feature: The real agent CLIs push through the supervisor
  They run against a scripted model, and only under `make test-agents`.

  @REAL-PUSH-01
  Scenario Outline: <agent> pushes its branch over HTTPS, and is refused main
    Given a cloned repo "alpha"
    And the remote of "alpha" is served over HTTPS as "forge"
    And the real agent CLIs, with a model that follows:
      """yaml
      - when: Push it
        steps:
          - run: git commit -q --allow-empty -m sent && git push origin HEAD; git push origin HEAD:main
          - say: Anything else?
      """
    And the settings:
      """yaml
      sources: null
      agents: null
      sandbox: {network: ["${model}", "${forge}"]}
      """
    And a file "~/todo.txt" with "Push it repo:alpha id:one agent:<agent>\n"
    When the orchestrator ticks
    Then the status comes to mention "Anything else?"
    And the model's latest request holds "that is a default branch"
    When I run "git -C ${ROOT}/remotes/alpha.git branch --format='%(refname:short) %(subject)'"
    Then the output mentions "crew/todo-txt-one sent"
    But the output does not mention "main sent"

    Examples:
      | agent  |
      | claude |
      | codex  |
