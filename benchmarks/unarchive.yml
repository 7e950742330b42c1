---
- name: Put the archive on every board with Ansible's own module
  hosts: boards
  gather_facts: false
  tasks:
    - name: Unpack the archive
      ansible.builtin.unarchive:  # noqa: risky-file-permissions (the archive's own modes apply)
        src: "{{ archive }}"
        dest: "~"
