---
- name: Start the board if it is down
  ansible.builtin.import_tasks: started.yml

- name: Reboot the board
  crossfleet.arm._lab_board:
    step: reboot
    board: "{{ __lab_board }}"
  delegate_to: localhost
  become: "{{ __lab_found.restricted }}"
  become_method: "{{ __lab_become_method }}"
  when: __lab_found.up
