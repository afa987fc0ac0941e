# Saboteurs for the feature beside this file. `make test-mutants` adds them to the packaged ones.

swallows-progress:
  breaks: A progress note reaches the source.
  caught-by: [FLOW-04]
  spares: [FLOW-02]
  during: [progress]
  instead: "true"

exits-0-after-a-failed-launch:
  breaks: Starting a task whose launch fails exits 1.
  caught-by: [BEYOND-01]
  spares: [COMPLETE-03]
  during: [start]
  exit: {1: 0}

never-says-dirty:
  breaks: A refusal says that the workspace is dirty.
  caught-by: [BEYOND-02]
  spares: [COMPLETE-08, CRASH-03]
  during: [done, cleanup]
  output: {'\bdirty\b': changed}

shows-the-branch-and-not-the-repo:
  breaks: Status names a run's repos.
  caught-by: [BEYOND-03]
  spares: [SURFACE-03]
  during: [status]
  output: {'\balpha\b': crew/fixture-task-1}
