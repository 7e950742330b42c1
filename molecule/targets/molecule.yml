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
    - idempotence
    - verify  # last, since it deploys another release
    - destroy
