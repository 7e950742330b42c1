---
all:
  vars:
    projects: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/projects"
    crossfleet_apps:
      walk:
        path: "{{ projects }}/walk"
        stack: hello
        checks: {run: walk, expect: "Hello, b! 2 entries, 32-bit time"}
      journal:
        path: "{{ projects }}/journal"
        packages: [libsystemd-dev]
        checks: {run: journal, expect: 0123456789abcdef0123456789abcdef}

# make_roots.py makes the suites that are not Debian's.
emulated:
  hosts:
    pios11: {crossfleet_lab_suite: pios11}
    pios12: {crossfleet_lab_suite: pios12}
    pios13: {crossfleet_lab_suite: pios13}
    debian13: {crossfleet_lab_suite: trixie}
    pi0: {crossfleet_lab_model: pi0}
    pi5: {crossfleet_stacks: [hello]}
    tk1: {crossfleet_lab_suite: jetson, crossfleet_stacks: [journal]}
  vars:
    ansible_user: pi
    crossfleet_target: ""
    crossfleet_stacks: [hello, walk]
