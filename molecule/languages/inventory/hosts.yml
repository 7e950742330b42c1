---
all:
  vars:
    projects: "{{ lookup('ansible.builtin.env', 'MOLECULE_SCENARIO_DIRECTORY') }}/projects"
    examples: "{{ projects }}/../../../examples"
    crossfleet_apps:
      station:
        path: "{{ station | default(projects ~ '/station') }}"
        checks:
          - {name: parts, run: station, expect: mean=3.0 pixel=21 crc=14630 child=42 sql=5 trusts=True mqtt=5}
          - pytest
      filters:
        path: "{{ projects }}/filters"
        packages: [zlib1g-dev]
        checks: {run: filters, expect: "cbf43926 7 cffi 1.17.1, no text"}
      squeeze:
        path: "{{ examples }}/rust_squeeze"
        packages: [librust-libz-sys+default-dev]
        checks:
          - {run: squeeze aaaaaaaaaaaaaaaaaaaaaaaaaaaaaa, expect: 30 bytes become}
          - cargo
      checksum:
        path: "{{ examples }}/go_checksum"
        packages: [zlib1g-dev]
        checks:
          - {run: checksum 123456789, expect: cbf43926}
          - go

emulated:
  hosts:
    pi3: {crossfleet_stacks: [station, filters, squeeze, checksum]}
    pi4:
    pi5: {crossfleet_stacks: [station, filters, squeeze, checksum]}
    pi5_on_debian_11: {crossfleet_lab_model: pi5, crossfleet_lab_suite: bullseye}
    pi0: {crossfleet_lab_model: pi0, crossfleet_stacks: [station]}
  vars:
    ansible_user: pi
    crossfleet_target: ""
    crossfleet_stacks: [squeeze, checksum]
