---
# For the collection's playbooks. Ansible would drop a failed host from later plays, and any board may be the driver.
- name: Work on the board
  block:
    - name: Take the step
      ansible.builtin.import_tasks: "{{ __device_step }}.yml"
  rescue:
    - name: Leave the failure to the report, unless this is a dry run and has none
      ansible.builtin.fail:
        msg: This board would not pass.
      when: ansible_check_mode
