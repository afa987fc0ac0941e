# Run it with: crewspec run examples/jq
# Judge another implementation with: --program jq=gojq
packs: [cli]
programs:
  jq: jq
