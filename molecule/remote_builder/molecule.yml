---
# A bare Debian 13 system, reached over SSH, builds for the Debian 11 board: `make test-remote-builder`.
ansible:
  playbooks:
    prepare: prepare.yml
    converge: ../shared/site.yml
    cleanup: cleanup.yml

scenario:
  test_sequence:
    - cleanup
    - destroy
    - create
    - prepare
    - converge
    - verify
    - idempotence
    - cleanup
    - destroy
