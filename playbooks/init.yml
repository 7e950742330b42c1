---
- name: Write a starting inventory and an example app
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Write them into the empty folder
      crossfleet.arm._init:
        init_dir: "{{ crossfleet_init_dir | default('.') }}"
