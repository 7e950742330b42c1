---
- name: See whether the board is up
  crossfleet.arm._lab_board:
    step: inspect
    board: "{{ __lab_board }}"
    packages: "{{ __lab_host_packages + (__lab_vm_host_tools if lab_machine == 'vm' else []) }}"
  delegate_to: localhost
  become: false
  register: __lab_found
