---
__lab_hardware: "{{ __lab_models[lab_model] }}"
__lab_cores: "{{ __lab_hardware.cores | default(4) }}"
# The tasks are delegated, which would give the plain names the controller's values.
__lab_user: "{{ hostvars[inventory_hostname].ansible_user | default('pi') }}"
__lab_port: "{{ hostvars[inventory_hostname].ansible_port | default(22) | int }}"

__lab_board: "{{ __lab_vm if lab_machine == 'vm' else __lab_light }}"

__lab_machine:
  name: "{{ inventory_hostname }}"
  user: "{{ __lab_user }}"
  port: "{{ __lab_port }}"
  model: "{{ lab_model }}"

# An inventory allows names that a kernel does not, such as pi_5.
__lab_hostname: "{{ (inventory_hostname | regex_replace('[^A-Za-z0-9]+', '-'))[:63] | trim('-') }}"

__lab_files:
  etc/hostname: "{{ __lab_hostname }}\n"
  etc/hosts: "127.0.0.1 localhost\n127.0.1.1 {{ __lab_hostname }}\n::1 localhost\n"
  etc/resolv.conf: "nameserver 127.0.0.1\n"  # in place of the host's, which mmdebstrap copies
  etc/nsswitch.conf: "passwd: files\ngroup: files\nhosts: files dns\nprotocols: files\nservices: files\n"
  proc/cpuinfo: "{{ lookup('ansible.builtin.template', 'cpuinfo.j2') }}"  # the lines of its cores
  etc/ssh/sshd_config: "{{ lookup('ansible.builtin.template', 'sshd_config.j2') }}"

__lab_light:
  lab: "{{ lab_cache_dir }}/lab"
  root:
    suite: "{{ lab_suite }}"
    architecture: "{{ __lab_hardware.architecture }}"
    packages: "{{ __lab_board_packages + lab_packages }}"
    links: "{{ __lab_board_links }}"
  machine: "{{ __lab_machine | combine({'files': __lab_files | combine(__lab_light_files)}) }}"

__lab_light_files:
  etc/default/emulator: "{{ lookup('ansible.builtin.template', 'emulator.j2') }}"
  etc/group: "{{ __lab_user }}:x:1000:\n"
  etc/passwd: "root:*:0:0::/root:/bin/bash\n{{ __lab_user }}:*:1000:1000::/home/{{ __lab_user }}:/bin/bash\n"
  sys/devices/system/cpu/online: "0-{{ __lab_cores - 1 }}\n"
  sys/devices/system/cpu/present: "0-{{ __lab_cores - 1 }}\n"
