---
argument_specs:
  main:
    short_description: Turn a new board with a password into a managed one
    description:
      - Private to the collection. Use the playbook C(bootstrap).
    options:
      bootstrap_key:
        description: >-
          The public key file that bootstrap installs. By default, the one beside C(ansible_ssh_private_key_file), or else
          the first of C(id_ed25519.pub), C(id_ecdsa.pub) and C(id_rsa.pub) in C(~/.ssh).
        type: str
      bootstrap_fingerprint:
        description: >-
          The fingerprint that a board's host key must have, as C(ssh-keygen -l) prints it. Without it, bootstrap asks
          before it trusts a new key.
        type: str
      bootstrap_compiler:
        description: Whether bootstrap installs g++ and pkg-config, with sudo and the board's apt. The default is no.
        type: bool
