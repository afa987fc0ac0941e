reads-only-the-first-repo:
  breaks: Every repo that a task names is provisioned, or none is.
  caught-by: [MULTI-01, MULTI-02]
  spares: [DISPATCH-01]
  tasks: {repos: $first}

guesses-a-repo:
  breaks: A task that names no repo starts in an empty workspace.
  caught-by: [MULTI-03]
  spares: [DISPATCH-01]
  tasks: {repos: [alpha]}

skips-the-hook-for-an-added-repo:
  breaks: A repo that an agent adds is prepared like any other.
  caught-by: [MULTI-04]
  spares: [FLOW-06]
  during: [repo-add]
  config: {workspace: {prepareWorktree: null}}

ignores-the-task-option:
  breaks: --task says which task an in-session command is for.
  caught-by: [MULTI-04]
  spares: [MULTI-05]
  during: [repo-add]
  drop: [task]

blurs-exit-code-2:
  breaks: A repo that is not cloned exits 2.
  caught-by: [MULTI-05, DISPATCH-07]
  spares: [MULTI-08]
  exit: {2: 1}

credits-the-wrong-repo:
  breaks: An artifact is told with the repo that it was reported for, and no other.
  caught-by: [MULTI-06, MULTI-07]
  spares: [COMPLETE-04]
  event: {artifacts: {repo: beta}}

blurs-exit-code-3:
  breaks: An in-session command with no task exits 3.
  caught-by: [MULTI-08]
  spares: [MULTI-05]
  exit: {3: 1}

does-not-look-for-the-marker:
  breaks: With no variable, the task is the one whose workspace holds the current folder.
  caught-by: [MULTI-04]
  spares: [FLOW-06]
  during: [repo-add]
  provided: test -z "$GROUNDCREW_WORKSPACE" && test -e ../.groundcrew/task.json
  instead: exit 3
