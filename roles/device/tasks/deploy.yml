---
- name: Admit, upload, check and activate, under the board's lock
  crossfleet.arm.release:
    state: present
    use_facts: true
