forgets-runs-at-a-restart:
  breaks: A running task is still running, once, after a restart.
  caught-by: [CRASH-01]
  spares: [DISPATCH-04]
  during: [start]
  before: rm -f "$STATE"/runs/*.json

cleans-up-by-prefix:
  breaks: Forced cleanup removes the task's own folder and no other.
  caught-by: [CRASH-02]
  spares: [COMPLETE-06]
  during: [cleanup]
  after: rm -rf "${WORKSPACES:?}/${SLUG:?}"*

forces-every-cleanup:
  breaks: Cleanup refuses a dirty worktree.
  caught-by: [CRASH-03]
  spares: [COMPLETE-06]
  during: [cleanup]
  add: {force: true}

takes-a-broken-tmux-for-no-session:
  breaks: A record is left alone while its session cannot be looked for.
  caught-by: [CRASH-04]
  spares: [COMPLETE-06]
  during: [cleanup]
  after: tmux -V || rm "$STATE/runs/$SLUG.json"

keeps-the-record-at-cleanup:
  breaks: Cleanup clears the record.
  caught-by: [CRASH-04]
  spares: [CRASH-02]
  during: [cleanup]
  before: cp "$STATE/runs/$SLUG.json" "$NOTES"
  after: mv "$NOTES" "$STATE/runs/$SLUG.json"

leaves-a-half-made-workspace:
  breaks: What a kill during provisioning left behind is collected.
  caught-by: [CRASH-05]
  spares: [CRASH-01]
  during: [start]
  provided: grep -l '"provisioning"' "$STATE"/runs/*.json > "$NOTES"
  after: mkdir -p "$WORKSPACES/$(basename "$(cat "$NOTES")" .json)/left-over"

collects-without-logging:
  breaks: Each thing that reconcile collects is logged.
  caught-by: [CRASH-05]
  spares: [SURFACE-04]
  during: [start]
  after: rewrite "$LOG" grep -v reconcile_gc_worktree

logs-what-it-did-not-collect:
  breaks: Reconcile logs the removal of only what was there.
  caught-by: [CRASH-05]
  spares: [SURFACE-04]
  during: [start]
  after: rewrite "$LOG" sed '/reconcile_gc_worktree/{p;s/gc_worktree/gc_session/;}'
