---
# TensorFlow Lite and TensorFlow on the boards of inventories/mixed. It is too long for CI: `make test-tensorflow`.
ansible:
  playbooks:
    converge: ../shared/site.yml

scenario:
  test_sequence:
    - destroy
    - create
    - converge
    - verify
    - destroy
