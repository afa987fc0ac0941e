ignores-local:
  breaks: init --local writes the config in the current folder.
  caught-by: [SURFACE-01]
  spares: [SURFACE-05]
  during: [init]
  drop: [local]

swallows-doctors-exit-code:
  breaks: Doctor exits 1 on a broken host.
  caught-by: [SURFACE-02, PLUGIN-03]
  spares: [SURFACE-05]
  during: [doctor]
  exit: {1: 0}

calls-a-failing-queue-empty:
  breaks: Status says when the queue is unavailable.
  caught-by: [SURFACE-03]
  spares: [DISPATCH-05]
  during: [status]
  output: {'(?i)unavailable': empty}

writes-a-bad-log-line:
  breaks: Every line of the log is JSON.
  caught-by: [SURFACE-04]
  spares: [COMPLETE-04]
  during: [done]
  after: echo all done >> "$LOG"

logs-a-task-without-its-id:
  breaks: A log line about a task carries its taskId.
  caught-by: [SURFACE-04]
  spares: [COMPLETE-04]
  during: [done]
  after: |
    printf '{"ts":"2030-01-01T00:00:00Z","level":"info","module":"run","event":"done","msg":"%s"}\n' \
      "$GROUNDCREW_TASK_ID" >> "$LOG"

overlooks-the-users-sources:
  breaks: init --yes picks the user's own bundles.
  caught-by: [SURFACE-05]
  spares: [SURFACE-01]
  during: [init]
  after: test -e "$CONFIG/crew.config.jsonc" && rewrite "$CONFIG/crew.config.jsonc" sed s/fixture/todo-txt/

drops-a-v1-key-silently:
  breaks: Converting a v1 config names every key that it drops.
  caught-by: [SURFACE-06]
  spares: [SURFACE-05]
  during: [init]
  output: {'.*knownRepositories.*': ""}

only-pretends-to-probe:
  breaks: The source doctor really calls each source.
  caught-by: [SURFACE-07]
  spares: [PLUGIN-05]
  during: [source-doctor]
  instead: echo fixture is healthy

renames-a-v1-key-silently:
  breaks: Converting a v1 config names every key that it renames.
  caught-by: [SURFACE-06]
  spares: [SURFACE-05]
  during: [init]
  output: {'.*\bcmd\b.*': ""}
