---
- name: Go back if the rollout has halted, and else prune
  crossfleet.arm._rollout:
    step: end
  become: true
  become_method: "{{ __device_become_method }}"
