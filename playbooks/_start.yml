---
# `--limit` can leave out localhost, so the steps that run once per run are made by
# whichever host comes first, the driver, and delegated to where they belong.
- name: Check the inventory
  hosts: localhost:boards
  gather_facts: false
  tasks:
    - name: Choose the driver
      ansible.builtin.add_host:
        name: "{{ ansible_play_hosts | first }}"
        groups: _crossfleet_driver
      changed_when: false
