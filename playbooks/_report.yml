---
- name: Report
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Make the reports
      ansible.builtin.import_role:
        name: crossfleet.arm.report
        tasks_from: finish
        rolespec_validate: false
      delegate_to: localhost

    - name: Let the driver answer for a failure that is no board's
      ansible.builtin.group_by:
        key: _crossfleet_judged
      changed_when: false

    - name: Gather the boards that did not pass
      ansible.builtin.add_host:
        name: "{{ item }}"
        groups: _crossfleet_judged
        _crossfleet_failure: This board did not pass. The lines after the table say why.
      loop: "{{ report_outcome.unpassed }}"
      changed_when: false

# Boards that passed are not in this play, and so cost nothing.
- name: Give the verdict
  hosts: _crossfleet_judged
  gather_facts: false
  tasks:
    - name: Fail what did not pass
      ansible.builtin.fail:
        msg: "{{ _crossfleet_failure | default(report_outcome.failure) }}"
      when: _crossfleet_failure is defined or report_outcome.failure != ''
