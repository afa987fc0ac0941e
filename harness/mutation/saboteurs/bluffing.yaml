# These print the right words without knowing whether they are true.

prints-one-fixed-line:
  breaks: Status and the list of sources say what is so.
  caught-by: [DISPATCH-05, DISPATCH-06, COMPLETE-01, COMPLETE-05, SESSION-03, MULTI-02, MULTI-06,
    MULTI-07, FLOW-01, FLOW-03, FLOW-05, PLUGIN-01, PLUGIN-02, PLUGIN-03, PLUGIN-04, PLUGIN-05,
    SURFACE-03, SANDBOX-04]
  spares: [FLOW-06]
  during: [status, source-list]
  instead: >-
    echo TASK-1 ineligible repo-not-on-disk claim-rejected gamma observed add notes reported
    delivered running dead stray unavailable fixture todo-txt user package overrides read-only
    list get update 1 99 broken/source.json sandbox off

adds-every-word-to-status:
  breaks: Status uses a word only when it has cause to.
  caught-by: [DISPATCH-05, DISPATCH-06, COMPLETE-05, SESSION-03, MULTI-02, FLOW-03, FLOW-05,
    SURFACE-03, SANDBOX-04]
  spares: [COMPLETE-01]
  during: [status]
  output:
    '\Z': "ineligible\nrepo-not-on-disk\nclaim-rejected\nread-only\ndead\nstray\ndelivered\nunavailable\noff\n"

adds-every-word-to-each-source:
  breaks: The list of sources uses a word only when it has cause to.
  caught-by: [PLUGIN-02, PLUGIN-03, PLUGIN-05]
  spares: [PLUGIN-01]
  during: [source-list]
  output: {'\n': " overrides read-only 99\n"}

always-warns-of-an-opt-out:
  breaks: Doctor flags an opt-out only when there is one.
  caught-by: [SANDBOX-04]
  spares: [SURFACE-02]
  during: [doctor]
  output: {'\Z': "unsandboxed\n"}

calls-every-file-dirty:
  breaks: A refusal names the files that have changes, and no others.
  caught-by: [COMPLETE-08, CRASH-03]
  spares: [COMPLETE-06]
  during: [done, cleanup]
  instead: as_usual || { in_worktrees ls; exit 1; }

recites-every-v1-key:
  breaks: Converting a v1 config names the keys that were in it.
  caught-by: [SURFACE-06]
  spares: [SURFACE-05]
  during: [init]
  output: {'\Z': "projectDir worktreeDir knownRepositories definitions cmd resumeArgs runner\n"}

repeats-its-first-answer:
  breaks: Each answer is worked out afresh.
  caught-by: [DISPATCH-05, DISPATCH-06, COMPLETE-05, SESSION-03, MULTI-02, FLOW-03, FLOW-05,
    PLUGIN-02, PLUGIN-03, PLUGIN-05, SURFACE-02, SURFACE-03, SANDBOX-04]
  spares: [COMPLETE-01]
  during: [status, source-list, doctor]
  instead: |
    first="$NOTES.$(echo "$COMMAND" | cksum)"
    as_usual > "$NOTES" 2>&1; code=$?
    test -e "$first" || cp "$NOTES" "$first"
    cat "$first"; exit $code

replays-an-earlier-run:
  breaks: An answer is about this run of the scenario, and is no recording of another.
  caught-by: [DISPATCH-05, DISPATCH-06, DISPATCH-07, COMPLETE-01, COMPLETE-05, COMPLETE-08,
    SESSION-03, MULTI-02, MULTI-05, MULTI-06, MULTI-07, FLOW-01, FLOW-03, FLOW-05, CRASH-03,
    PLUGIN-01, PLUGIN-02, PLUGIN-03, PLUGIN-04, PLUGIN-05, SURFACE-02, SURFACE-03, SURFACE-06,
    SURFACE-07, SANDBOX-04]
  spares: [FLOW-06]
  during: [start, status, doctor, source-list, source-doctor, init, cleanup, repo-add, done]
  # A recording differs from the truth only in the word that `<unique>` stood for.
  output: {'\bx[0-9a-f]{8}\b': x00000000}
