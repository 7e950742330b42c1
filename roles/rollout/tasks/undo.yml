---
- name: Prepare to end a rollout that may be undone
  when: rollout_rollback_on_halt | bool
  block:
    - name: Find the boards to roll back or to prune
      crossfleet.arm._rollout:
        step: find_unfinished
        output_dir: "{{ rollout_output_dir }}"
        boards: "{{ rollout_plan.boards | default([]) }}"
      delegate_to: localhost
      register: rollout_undo

    - name: Line them up
      ansible.builtin.add_host:
        name: "{{ item }}"
        groups: _crossfleet_undo
      loop: "{{ rollout_undo.boards | default([]) }}"
      changed_when: false
