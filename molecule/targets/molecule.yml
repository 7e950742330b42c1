---
# One run of hello for three targets: the two presets, and one with a Debian 11 sysroot.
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
