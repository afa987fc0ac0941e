packs: [cli]
