---
- name: Build the apps, and put them on the board
  vars:
    device_stacks: "{{ app_projects | list }}"
    __app_projects: "{{ app_projects }}"
  block:
    - name: Learn what the board is and what it holds
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: probe

    - name: Build once, and go no further on any board if that fails
      any_errors_fatal: true
      when: inventory_hostname == ansible_play_batch | first
      block:
        - name: Build the apps
          ansible.builtin.import_role:
            name: crossfleet.arm.builder
          vars:
            builder_variables:
              crossfleet_apps: "{{ app_projects }}"
            builder_boards: "{{ ansible_play_batch }}"

    - name: Admit, upload, check and activate
      ansible.builtin.import_role:
        name: crossfleet.arm.device
        tasks_from: deploy
