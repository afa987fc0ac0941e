cuts-from-local-main:
  breaks: A branch is cut from the remote's default branch.
  caught-by: [DISPATCH-01, DISPATCH-07, SURFACE-01, SURFACE-05]
  spares: [DISPATCH-08]
  during: [start]
  after: in_worktrees 'git merge --ff-only main'

keeps-the-task-from-the-agent:
  breaks: The prompt tells the agent its task.
  caught-by: [DISPATCH-01]
  spares: [MULTI-01]
  during: [start]
  config: {agents: {profiles: {scripted: {command: scripted-agent Get to work.}}}}

ignores-the-slot-limit:
  breaks: No more tasks run than there are slots.
  caught-by: [DISPATCH-02]
  spares: [DISPATCH-04]
  during: [start]
  config: {orchestrator: {maximumInProgress: 99}}

inverts-priority:
  breaks: The higher priority goes first.
  caught-by: [DISPATCH-03]
  spares: [DISPATCH-02]
  tasks: {priority: $negated}

ignores-blockers:
  breaks: A blocked task waits.
  caught-by: [DISPATCH-04]
  spares: [DISPATCH-05]
  tasks: {blocked: null}

guesses-an-agent:
  breaks: A task that is routed to no agent is left alone.
  caught-by: [DISPATCH-05]
  spares: [DISPATCH-04]
  tasks: {agent: scripted}

skips-without-logging:
  breaks: A task that is skipped for a missing repo says so in the log.
  caught-by: [DISPATCH-06, DISPATCH-07, MULTI-02]
  spares: [FLOW-03]
  during: [start]
  after: rewrite "$LOG" grep -v repo-not-on-disk

ignores-force:
  breaks: --force starts a task that is blocked.
  caught-by: [DISPATCH-07]
  spares: [COMPLETE-03]
  during: [start]
  drop: [force]

starts-branches-afresh:
  breaks: A branch from earlier work is picked up again.
  caught-by: [DISPATCH-08]
  spares: [DISPATCH-02]
  during: [start]
  before: in_clones 'git branch -D $(git branch --list "crew/*" --format "%(refname:short)")'

takes-nothing-after-a-completion:
  breaks: A completed run holds nothing back, neither its slot nor its own next run.
  caught-by: [DISPATCH-09, COMPLETE-02]
  spares: [FLOW-05]
  during: [start]
  provided: grep -q '"complete"' "$STATE"/runs/*.json
  tasks: {blocked: true}
