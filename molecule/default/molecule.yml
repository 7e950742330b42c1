---
# The stack hello, built from source and checked on the lab's three boards.
ansible:
  playbooks:
    converge: ../shared/site.yml

scenario:
  test_sequence:
    - destroy
    - create
    - converge
    - verify
    - idempotence
    - destroy
