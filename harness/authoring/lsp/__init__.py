"""`crewspec lsp`: `server.py` talks to the editor, and asks `analyst.py` about features."""
