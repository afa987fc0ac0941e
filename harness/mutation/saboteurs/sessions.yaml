discards-work-at-a-pause:
  breaks: Pausing keeps uncommitted work.
  caught-by: [SESSION-01]
  spares: [SESSION-03]
  during: [pause]
  after: in_worktrees 'git clean -fd'

always-resumes-afresh:
  breaks: Resuming reopens the agent's own session.
  caught-by: [SESSION-02]
  spares: [SESSION-01]
  during: [resume]
  config: {agents: {profiles: {scripted: {resume: "scripted-agent {{prompt}}"}}}}

does-not-count-resumes:
  breaks: The record counts each resume.
  caught-by: [SESSION-02]
  spares: [SESSION-01]
  during: [resume]
  records: {resumeCount: 0}

hides-stray-sessions:
  breaks: Status flags a session that has no run.
  caught-by: [SESSION-03]
  spares: [SURFACE-03]
  during: [status]
  output: {'(?i).*\bstray\b.*': ""}

hides-dead-sessions:
  breaks: Status flags a run whose session is gone.
  caught-by: [SESSION-03, SURFACE-03]
  spares: [FLOW-01]
  during: [status]
  output: {'(?i)\bdead\b': running}

counts-one-resume-at-most:
  breaks: The count goes up at each resume.
  caught-by: [SESSION-02]
  spares: [SESSION-01]
  during: [resume]
  records: {resumeCount: 1}
