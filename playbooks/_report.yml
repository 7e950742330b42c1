---
- name: Report
  hosts: _crossfleet_driver
  gather_facts: false
  tasks:
    - name: Make the reports
      ansible.builtin.import_role:
        name: crossfleet.arm.report
        tasks_from: finish

# Boards that passed are not in this play, and so cost nothing.
- name: Give the verdict
  hosts: "{{ '_crossfleet_judged' if '_crossfleet_judged' in groups else '!all' }}"
  gather_facts: false
  tasks:
    - name: Fail what did not pass
      ansible.builtin.fail:
        msg: "{{ _crossfleet_failure | default(report_outcome.failure) }}"
      when: _crossfleet_failure is defined or report_outcome.failure != ''
