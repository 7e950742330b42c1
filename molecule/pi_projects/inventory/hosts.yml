---
all:
  vars:
    projects: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/projects"
    crossfleet_apps:
      meter:
        path: "{{ projects }}/meter"
        options: {UNIT: "{{ unit | default('watts') }}"}
        config:
          room: {content: "cellar\n"}
        checks:
          - {name: counts, run: meter count, expect: "run 1 in {{ unit | default('watts') }}"}
          - {name: helpers, run: meter helpers, expect: "popen 21, quoted 21, system 0, execl 0, script 21, data 5"}
          - {name: script, run: "$CROSSFLEET_RELEASE/bin/note-down checked", expect: checked}
          - make
      diary:
        path: "{{ projects }}/diary"
        checks:
          - {run: diary, expect: entries}
          - make check

emulated:
  hosts:
    pi3:
    pi4: {ansible_user: a.login.from.a.company.directory.with.domain}
    tk1: {crossfleet_stacks: [diary]}
