---
all:
  vars:
    crossfleet_apps:
      counter:
        path: counter
        # A release goes live on a board only after it has passed these there.
        checks:
          - {name: greets, run: counter, expect: Hello}

boards:
  # For a real board, add these lines, and run: ansible-playbook crossfleet.arm.bootstrap --limit shed --ask-pass
  # hosts:
  #   shed: {ansible_host: 192.0.2.10, ansible_user: pi}
  children:
    emulated:

# crossfleet starts these boards on this machine. The playbook crossfleet.arm.lab_down stops them.
emulated:
  hosts:
    pi4: {ansible_port: 2202, ansible_user: pi, crossfleet_lab_model: pi4}
  vars:
    ansible_host: 127.0.0.1
    ansible_ssh_common_args: >-
      -F {{ crossfleet_cache_dir | default('~/.cache/crossfleet') | expanduser | realpath | quote }}/lab/ssh_config
    crossfleet_target: armhf
