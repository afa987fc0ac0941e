hides-artifacts-in-status:
  breaks: Status shows what the agent reported.
  caught-by: [COMPLETE-01, FLOW-05, MULTI-07]
  spares: [FLOW-01]
  during: [status]
  output: {'https://\S+': ""}

sends-a-completion-twice:
  breaks: The source hears of a completion exactly once.
  caught-by: [COMPLETE-02, COMPLETE-06]
  spares: [COMPLETE-04]
  event-type: completed
  times: 2

removes-worktrees-on-completion:
  breaks: A workspace lingers after its run.
  caught-by: [COMPLETE-04, MULTI-06]
  spares: [MULTI-07]
  during: [done]
  after: in_worktrees 'git worktree remove --force "$PWD"'

leaves-the-branch-of-a-failed-launch:
  breaks: A launch that fails is rolled back.
  caught-by: [COMPLETE-03]
  spares: [DISPATCH-01]
  during: [start]
  after: grep -q '"launch"' "$STATE/runs/$SLUG.json" && in_clones 'git branch "crew/$SLUG"'

calls-every-outcome-delivered:
  breaks: An agent's failure is recorded as a failure.
  caught-by: [COMPLETE-04]
  spares: [COMPLETE-01]
  during: [done]
  drop: [outcome]
  add: {outcome: delivered}

loses-the-message:
  breaks: The agent's last message reaches the source.
  caught-by: [COMPLETE-04]
  spares: [FLOW-02]
  event: {message: null}

writes-to-a-read-only-source:
  breaks: A source without `update` is never written to.
  caught-by: [COMPLETE-05, PLUGIN-05]
  spares: [PLUGIN-01]
  manifest: {commands: {update: ./update}}

leaves-the-branch-at-cleanup:
  breaks: Cleanup deletes the task's branch.
  caught-by: [COMPLETE-06]
  spares: [CRASH-02]
  during: [cleanup]
  after: in_clones 'git branch "crew/$SLUG"'

never-reaps:
  breaks: A task that its source has closed is reaped.
  caught-by: [COMPLETE-07]
  spares: [COMPLETE-06]
  tasks: {terminal: null, blocked: true}
  during: [start]
  provided: grep -q '"complete"' "$STATE"/runs/*.json

reaps-uncommitted-work:
  breaks: A dirty worktree is never reaped.
  caught-by: [COMPLETE-07]
  spares: [FLOW-05]
  during: [start]
  before: in_worktrees 'git clean -fd'

always-allows-dirt:
  breaks: Done is refused over uncommitted changes.
  caught-by: [COMPLETE-08]
  spares: [COMPLETE-04]
  during: [done]
  add: {allow-dirty: true}

overlooks-edits-at-done:
  breaks: An edit to a tracked file is dirt, as a new file is.
  caught-by: [COMPLETE-08]
  spares: [COMPLETE-01]
  during: [done]
  before: in_worktrees 'git stash'
  after: in_worktrees 'git stash pop'

discards-allowed-dirt:
  breaks: --allow-dirty leaves the changes where they are.
  caught-by: [COMPLETE-08]
  spares: [COMPLETE-04]
  during: [done]
  after: test "$EXIT" = 0 && in_worktrees 'git clean -fd'

reaps-edited-files:
  breaks: A worktree whose only dirt is an edit is never reaped.
  caught-by: [COMPLETE-07]
  spares: [FLOW-05]
  during: [start]
  before: in_worktrees 'git checkout .'

invents-an-artifact-for-the-source:
  breaks: The source hears of no artifact that the agent did not report.
  caught-by: [COMPLETE-04]
  spares: [COMPLETE-06]
  event-type: completed
  event: {artifacts: [{kind: branch, locator: main}]}
