---
- name: Put the boards in waves
  crossfleet.arm._rollout:
    step: plan_reboot
    boards: "{{ rollout_boards }}"
    canaries: "{{ rollout_canaries }}"
    wave_size: "{{ rollout_wave_size }}"
    output_dir: "{{ rollout_output_dir }}"
  delegate_to: localhost
  register: rollout_plan

- name: Line up the boards
  ansible.builtin.add_host:
    name: "{{ item }}"
    groups: _crossfleet_due
  loop: "{{ rollout_plan.boards }}"
  changed_when: false
