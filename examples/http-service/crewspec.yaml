# Run it with: crewspec run examples/http-service
# Judge one in another language with: --program shop="node shop.js"
packs: [cli, http]
programs:
  shop: ./shop.py
