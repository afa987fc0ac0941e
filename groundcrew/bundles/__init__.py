"""The task sources that ship with crew: each folder with a source.json is one bundle."""
