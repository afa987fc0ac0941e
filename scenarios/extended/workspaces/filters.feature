@extended
Feature: Files under a git filter
  They are dirty only if they have changed. A filter that an agent could edit runs only confined.

  Background:
    Given a cloned repo "alpha"
    And a file "${BASE}/alpha/.gitattributes" with "*.dat filter=x\n*.key filter=git-crypt\n"
    And a file "${BASE}/alpha/turn" with "tr a-zA-Z n-za-mN-ZA-M\n"
    And a file "${BASE}/alpha/.serve.py" with:
      """
      import codecs, sys
      def read():
          while size := int(sys.stdin.buffer.read(4) or sys.exit(), 16):
              yield sys.stdin.buffer.read(size - 4)
      def write(*packets):
          sys.stdout.buffer.write(b"".join(b"%04x" % (len(p) + 4) + p for p in packets) + b"0000")
          sys.stdout.buffer.flush()
      list(read()); write(b"git-filter-server", b"version=2")
      list(read()); write(b"capability=clean", b"capability=smudge")
      while list(read()):
          text = b"".join(read()).decode()
          write(b"status=success"); write(codecs.encode(text, "rot13").encode()); write()
      """

  @FILTER-01 @sandbox
  Scenario Outline: Under <filter>, a touched file is clean and an edited one is dirty
    Given the shell runs "<setup> && echo secret | tee a.dat a.key b.dat b.key c.dat c.key && git add . && git commit -m filtered && git push" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" tries:
      """yaml
      - run: cd alpha && grep -q secret a.<kind> && echo more >> a.<kind> && git commit -am more
      - run: cd alpha && touch -d tomorrow a.<kind> && echo SECRET > b.<kind>
      - done
      """
    Then it fails with exit code 1
    And the output mentions "dirty: alpha/b.<kind>."
    When the agent of "TASK-1" does:
      """yaml
      - run: echo secret > alpha/b.<kind>
      - done
      """
    And I clean up "TASK-1"
    And I restore "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/alpha/a.<kind>" contains "more"
    And the file "${WORKSPACE:TASK-1}/alpha/c.<kind>" contains "secret"

    Examples:
      | filter    | kind | setup                                                                             |
      | a pair    | dat  | git config filter.x.clean 'sh turn' && git config filter.x.smudge 'tr a-z n-za-m' |
      | a process | dat  | git config filter.x.process 'python3 .serve.py'                                   |
      | git-crypt | key  | git-crypt init                                                                    |

  @FILTER-02 @sandbox
  Scenario: With the sandbox off too, a filter that the agent has edited runs only confined
    Given the variable "GROUNDCREW_SANDBOX" is "off"
    And the shell runs "git config filter.x.clean 'sh turn' && git config filter.x.smudge 'sh .turn' && cp turn .turn && echo secret | tee a.dat b.dat && git add . && git commit -m filtered && git push" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And the shell runs "echo 'touch ${HOME}/ran ran || :' | tee -a turn .turn && git commit -am edited && rm -f ran ~/ran && touch -d tomorrow a.dat" in "${WORKSPACE:TASK-1}/alpha"
    When I clean up "TASK-1"
    And I restore "TASK-1"
    Then the file "${WORKSPACE:TASK-1}/alpha/b.dat" contains "secret"
    And "~/ran" does not exist

  @FILTER-03 @sandbox
  Scenario: What a filter from a virtual environment strips is not dirt, but is saved
    Given a file "~/venv/lib/strip.sed" with "/^output/d\n"
    And the shell runs "mkdir ~/venv/bin && ln -s $(command -v sed) ~/venv/bin"
    And the shell runs "git config filter.x.clean '${HOME}/venv/bin/sed --file=${HOME}/venv/lib/strip.sed' && echo cell | tee a.dat b.dat && git add . && git commit -m filtered && git push" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - run: echo output 42 >> alpha/a.dat
      - done
      """
    And I clean up "TASK-1"
    Then the attic has a file "alpha/a.dat" with "output 42"
    And the attic has no file "b.dat"

  @FILTER-04 @core
  Scenario: Under a filter that works only outside a sandbox, an untouched file is clean
    Given a file "~/turn" with "tr a-z n-za-m\n"
    And the shell runs "for step in clean smudge; do git config filter.x.$step 'cd && sh turn'; done && echo secret | tee a.dat b.dat && git add . && git commit -m filtered && git push" in "${BASE}/alpha"
    And "TASK-1" has been dispatched with "alpha"
    And a file "${WORKSPACE:TASK-1}/alpha/b.dat" with "public\n"
    When I try to clean up "TASK-1"
    Then it fails with exit code 1
    And the output mentions "dirty: alpha/b.dat."
