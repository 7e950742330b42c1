---
__lab_hardware: "{{ __lab_models[lab_model] }}"
# The tasks are delegated, which would give the plain names the controller's values.
__lab_user: "{{ hostvars[inventory_hostname].ansible_user | default('pi') }}"
__lab_port: "{{ hostvars[inventory_hostname].ansible_port | default(22) | int }}"

__lab_board: "{{ __lab_light | combine(__lab_vm) if lab_machine == 'vm' else __lab_light }}"

__lab_light:
  lab: "{{ lab_cache_dir }}/lab"
  name: "{{ inventory_hostname }}"
  user: "{{ __lab_user }}"
  port: "{{ __lab_port }}"
  model: "{{ lab_model }}"
  hardware: "{{ __lab_hardware }}"
  root:
    suite: "{{ lab_suite }}"
    architecture: "{{ __lab_hardware.architecture }}"
    packages: "{{ __lab_board_packages + lab_packages }}"
    links: "{{ __lab_board_links }}"
