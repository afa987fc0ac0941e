"""The remotes of a task, which crew reaches with the user's logins so that no agent holds one."""
