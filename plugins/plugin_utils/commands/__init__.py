"""One page for each thing that a user does. None of them imports Ansible: task.py has all that they need of it."""
