"""The code of the todo-txt bundle, whose own folder has no importable name."""
