"""`crewspec record` and `crewspec new`: running commands in a world, and writing what they did."""
