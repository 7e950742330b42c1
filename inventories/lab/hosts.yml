---
# Three emulated boards on this machine. See docs/lab.md.
builders:
  hosts:
    localhost:
      ansible_connection: local
      ansible_python_interpreter: "{{ ansible_playbook_python }}"

boards:
  children:
    emulated:

emulated:
  hosts:
    pi3:
      ansible_port: 2201
      ansible_user: pi
      crossfleet_lab_model: pi3
      crossfleet_lab_suite: bullseye
    pi4:
      ansible_port: 2202
      ansible_user: pi
      crossfleet_lab_model: pi4
      crossfleet_lab_suite: bookworm
    tk1:
      ansible_port: 2203
      ansible_user: ubuntu
      crossfleet_lab_model: tk1
      crossfleet_lab_suite: bullseye
  vars:
    ansible_host: 127.0.0.1
    # The lab writes this file. It names the generated key and the boards' host keys.
    ansible_ssh_common_args: >-
      -F {{ crossfleet_cache_dir | default('~/.cache/crossfleet') | expanduser | realpath | quote }}/lab/ssh_config
    # The probe would find this out, but with it a build or a --check needs no running board.
    crossfleet_target: armhf
