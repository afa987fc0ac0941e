mislabels-a-users-bundle:
  breaks: The list of sources says where each comes from.
  caught-by: [PLUGIN-01]
  spares: [PLUGIN-05]
  during: [source-list]
  output: {'\buser\b': package}

prefers-the-shipped-bundle:
  breaks: The user's bundle overrides a shipped one of the same name.
  caught-by: [PLUGIN-02]
  spares: [PLUGIN-01]
  during: [start]
  before: mv "$CONFIG/task-sources/todo-txt" "$NOTES"

accepts-any-protocol:
  breaks: An unsupported protocol version is an error.
  caught-by: [PLUGIN-03]
  spares: [PLUGIN-04]
  manifest: {protocolVersion: 1}

hides-a-broken-manifest:
  breaks: A manifest that cannot be parsed is named.
  caught-by: [PLUGIN-04]
  spares: [PLUGIN-05]
  during: [source-list]
  output: {'.*source\.json.*': ""}

hides-the-supported-versions:
  breaks: Status says which protocol versions are supported.
  caught-by: [PLUGIN-03]
  spares: [SURFACE-03]
  during: [status]
  output: {'(\b99\b).*': '\1'}

hides-an-override:
  breaks: The list of sources says when a bundle overrides another.
  caught-by: [PLUGIN-02]
  spares: [PLUGIN-01]
  during: [source-list]
  output: {'(?i)overrides': ""}

calls-only-another-bundle-read-only:
  breaks: The list of sources marks each bundle that has no `update`.
  caught-by: [PLUGIN-05]
  spares: [PLUGIN-01]
  during: [source-list]
  output: {'read-only': "", '\Z': "shipped package 1 read-only\n"}
