invents-a-pull-request:
  breaks: Nothing is reported that the agent did not report.
  caught-by: [FLOW-01]
  spares: [SURFACE-03]
  during: [status]
  records: {artifacts: [{kind: pr, locator: "https://forge.example/pull/1"}]}

calls-commits-reported:
  breaks: What git shows is labelled observed.
  caught-by: [FLOW-01]
  spares: [FLOW-05]
  during: [status]
  output: {'(?i)observed': reported}

drops-the-kind:
  breaks: An artifact keeps its kind.
  caught-by: [FLOW-02, MULTI-07]
  spares: [SURFACE-04]
  during: [artifact-add]
  drop: [kind]

sends-only-the-first-artifact:
  breaks: Every artifact reaches the source.
  caught-by: [FLOW-02]
  spares: [COMPLETE-01]
  event: {artifacts: $first}

ignores-a-rejected-claim:
  breaks: A rejected claim provisions nothing.
  caught-by: [FLOW-03]
  spares: [DISPATCH-01]
  answer: {result: ok, reason: null}

checks-on-a-completed-task:
  breaks: crew does not read the source to confirm a completion.
  caught-by: [FLOW-05]
  spares: [COMPLETE-04]
  during: [done]
  after: |
    export GROUNDCREW_SOURCE_SCRATCH="$STATE/source-scratch/fixture"
    printf '{"id": "%s"}' "${GROUNDCREW_TASK_ID#*:}" | "$CONFIG/task-sources/fixture/get"

calls-gh:
  breaks: crew never asks a forge.
  caught-by: [FLOW-06]
  spares: [COMPLETE-06]
  during: [cleanup]
  before: gh pr view

goes-on-the-network:
  breaks: crew itself makes no network request.
  caught-by: [FLOW-06]
  spares: [SURFACE-03]
  during: [status]
  # To the world's own proxy, which records the request and refuses it.
  before: loopback-fetch "${http_proxy:?}/"
