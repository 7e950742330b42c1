---
- name: Restart the board, and wait for its services
  crossfleet.arm._rollout:
    step: reboot
  become: true
  become_method: "{{ __device_become_method }}"
