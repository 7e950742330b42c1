---
# Projects that were written for the Pi itself, on Debian 11 and Debian 12, and in a long home.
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
