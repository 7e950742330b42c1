---
# Real hardware. Copy this folder and put in your own names and addresses. See docs/real-boards.md.
# With no group `builders`, this machine compiles.
boards:
  children:
    bench:
    field:

bench:
  hosts:
    pi4:
      ansible_host: 192.0.2.10
      ansible_user: pi
    tk1:
      ansible_host: 192.0.2.11
      ansible_user: ubuntu
      crossfleet_stacks: [hello, armnn_classic]

# Boards behind a jump host, on another port.
field:
  hosts:
    gate-[01:12].example.org:
  vars:
    ansible_user: pi
    ansible_port: 2222
    ansible_ssh_common_args: -o ProxyJump=admin@jump.example.org
