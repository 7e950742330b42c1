---
- name: Stop each worker
  crossfleet.arm._worker:
    stop: "{{ item }}"
  delegate_to: "{{ item.name }}"
  loop: "{{ __builder_running_workers }}"
  loop_control:
    label: "{{ item.name }}"
  ignore_unreachable: true
  register: __builder_stopped

- name: Say what each worker did
  ansible.builtin.debug:
    msg: "{{ __builder_stopped.results | selectattr('summary', 'defined') | map(attribute='summary') }}"
