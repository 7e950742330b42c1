---
builders:
  hosts:
    debian13:
      ansible_ssh_common_args: -F {{ (molecule_ephemeral_directory ~ '/builder/ssh_config') | quote }}
      ansible_python_interpreter: /usr/bin/python3

emulated:
  hosts:
    pi3:
  vars:
    crossfleet_stacks: [hello, armnn_classic]
