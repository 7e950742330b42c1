---
# Python, Rust and Go, on both targets with Debian 11 and Debian 12, and on a Pi Zero.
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
