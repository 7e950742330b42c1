"""What the playbook `doctor` looks at."""
