---
# Arm NN 23.08 on the four boards of inventories/mixed. It is too long for CI: `make test-armnn`.
ansible:
  playbooks:
    converge: ../shared/site.yml

scenario:
  test_sequence:
    - destroy
    - create
    - converge
    - idempotence
    - verify
    - destroy
