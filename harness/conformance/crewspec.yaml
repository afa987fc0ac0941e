# So that no file of the user's, above the installed package, has a say.
packs: [cli]
