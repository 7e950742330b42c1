---
- name: Admit the boards, and put those with work to do in waves
  crossfleet.arm._rollout:
    step: plan
    boards: "{{ rollout_boards }}"
    canaries: "{{ rollout_canaries }}"
    wave_size: "{{ rollout_wave_size }}"
    max_failures: "{{ rollout_max_failures }}"
    rollback_on_halt: "{{ rollout_rollback_on_halt }}"
    output_dir: "{{ rollout_output_dir }}"
  delegate_to: localhost
  register: rollout_plan

# Boards that are up to date, down or refused are in no later play, and so cost nothing more.
- name: Line up the boards
  ansible.builtin.add_host:
    name: "{{ item }}"
    groups: _crossfleet_due
  loop: "{{ rollout_plan.boards }}"
  changed_when: false
