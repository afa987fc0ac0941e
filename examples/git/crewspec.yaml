# Run it with: crewspec run examples/git
# Judge another build with: --program git=/path/to/git
packs: [cli]
programs:
  git: git
