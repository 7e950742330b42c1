---
# Boards that take only a password, have unknown host keys, and answer only to a jump host.
ansible:
  playbooks:
    converge: converge.yml

scenario:
  test_sequence:
    - destroy
    - create
    - converge
    - idempotence
    - verify
    - destroy
