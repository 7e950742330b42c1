---
# For the collection's playbooks. Ansible would drop a failed host from later plays, and any board may be the driver.
- name: Work on the board
  block:
    - name: Take the step
      ansible.builtin.import_tasks: "{{ __device_step }}.yml"
  rescue:
    - name: Leave the failure to the report
      ansible.builtin.debug:
        msg: The other boards carry on.
        verbosity: 1
