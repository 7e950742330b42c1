"""From a new board with a password to a managed one."""
