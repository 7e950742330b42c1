---
all:
  vars:
    crossfleet_apps:
      shout:
        path: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/examples/bazel_shout"
        stack: hello
        inputs: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/rules_cc"
        options:
          override_repository: # so that Bazel downloads nothing
            - rules_cc={{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/rules_cc
            - rules_java=/usr/share/bazel/rules/java
            - bazel_skylib=/usr/share/bazel/tools/skylib
        checks: {run: shout board, expect: "HELLO, BOARD!"}

emulated:
  hosts:
    pi3:
    pi5:
