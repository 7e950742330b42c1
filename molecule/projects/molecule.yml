---
# Untidy projects of each kind and build system, on Debian 11 and Debian 12.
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
