drops-the-sandbox:
  breaks: Agents and sources are confined by default.
  caught-by: [SANDBOX-01, SANDBOX-02, SANDBOX-03]
  spares: [SANDBOX-04]
  during: [start]
  env: {GROUNDCREW_SANDBOX: "off"}

allows-no-host:
  breaks: An agent reaches the hosts that are allowed.
  caught-by: [SANDBOX-02]
  spares: [SANDBOX-01]
  config: {sandbox: {network: []}}

leaves-sources-unconfined:
  breaks: A source is confined unless it opts out.
  caught-by: [SANDBOX-03]
  spares: [SANDBOX-01]
  config: {sources: {sandbox: false}}

hides-an-opt-out:
  breaks: Doctor says when a source's sandbox is off.
  caught-by: [SANDBOX-04]
  spares: [SURFACE-02]
  during: [doctor]
  output: {'(?i)\b(off|disabled|unsandboxed|opt-out|opted out)\b': "on"}

calls-every-source-unconfined:
  breaks: Only a source that opted out is flagged.
  caught-by: [SANDBOX-04]
  spares: [SURFACE-03]
  during: [status]
  output: {'\A': "sandbox off\n"}

ignores-an-opt-out:
  breaks: A source that opts out runs unconfined.
  caught-by: [SANDBOX-04]
  spares: [SANDBOX-03]
  config: {sources: {sandbox: null}}
