---
- name: Prepare to undo a rollout that has halted
  when: rollout_rollback_on_halt | bool
  block:
    - name: Find the boards that it changed
      crossfleet.arm._rollout_undo:
        boards: "{{ rollout_plan.boards | default([]) }}"
      register: rollout_undo

    - name: Line up the boards to roll back
      ansible.builtin.add_host:
        name: "{{ item }}"
        groups: _crossfleet_undo
      loop: "{{ rollout_undo.boards | default([]) }}"
      changed_when: false
