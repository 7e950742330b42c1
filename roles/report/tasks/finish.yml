---
- name: Make the reports
  crossfleet.arm._report:
    step: finish
    output_dir: "{{ report_output_dir }}"
    dry_run_failure: "{{ rollout_plan.failure | default('') }}"
  delegate_to: localhost
  register: report_outcome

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
