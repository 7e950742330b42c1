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
      sandbox_folder: board1
    second:
      ansible_host: second.invalid
      ansible_password: ubuntu
      sandbox_folder: board2
  vars:
    ansible_ssh_extra_args: -o ProxyJump=gate
    # Nobody is there to be asked about a new key, so its fingerprint is read on the board itself.
    own_host_key: "{{ inventory_dir }}/../work/fleet/{{ sandbox_folder }}/files/etc/sandbox/host_key.pub"
    crossfleet_bootstrap_fingerprint: "{{ lookup('ansible.builtin.pipe', 'ssh-keygen -lf ' ~ own_host_key | quote) }}"
