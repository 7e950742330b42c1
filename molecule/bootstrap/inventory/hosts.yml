---
sandboxes:
  hosts:
    gate:
      sandbox:
        files:
          # Only the jump host knows these names.
          etc/hosts: 127.0.0.1 first.invalid second.invalid
    first:
      sandbox: {known: false, password: raspberry}
    second:
      sandbox: {known: false, password: ubuntu}

boards:
  hosts:
    first:
      ansible_host: first.invalid
      ansible_password: raspberry
    second:
      ansible_host: second.invalid
      ansible_password: ubuntu
  vars:
    ansible_ssh_extra_args: -o ProxyJump=gate
