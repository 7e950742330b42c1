---
# The rollback playbook returns to the release before, with no upload.
scenario:
  name: rollback
