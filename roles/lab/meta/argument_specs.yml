---
argument_specs:
  main:
    short_description: Start or stop an emulated board on the controller
    description:
      - Private to the collection. Use the playbooks C(lab_up), C(lab_down), C(lab_reboot) and C(lab_power_cut).
      - The board listens on 127.0.0.1 at its C(ansible_port), and its login is its C(ansible_user).
    options:
      lab_state:
        description: Whether the board should run. A stopped board keeps its home folder.
        type: str
        choices: [started, rebooted, stopped, cut]
        default: started
      lab_model:
        description: The hardware that an emulated board imitates. The default is C(pi4).
        type: str
        choices: [pi0, pi3, pi4, pi5, tk1]
      lab_machine:
        description: Whether the board is a whole machine, with a kernel and systemd. The default is C(light).
        type: str
        choices: [light, vm]
      lab_suite:
        description: The Debian release of an emulated board, by its code name. The default is C(bookworm).
        type: str
      lab_packages:
        description: Debian packages that the board has beside the usual ones. They are unpacked, and run no script.
        type: list
        elements: str
      lab_cache_dir:
        description: The cache folder. The lab keeps its roots, homes and keys in C(lab) below it.
        type: path
      lab_debian_mirror:
        description: The Debian mirror from which the lab's roots are made. By default, the one that the host's apt uses.
        type: str
