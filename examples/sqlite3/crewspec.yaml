# Run it with: crewspec run examples/sqlite3
# Judge another build with: --program sqlite3=/path/to/sqlite3
packs: [cli]
programs:
  sqlite3: sqlite3
