---
lab_state: started
lab_model: "{{ crossfleet_lab_model | default('pi4') | trim | lower }}"
lab_machine: "{{ crossfleet_lab_machine | default('light') | trim | lower }}"
lab_suite: "{{ crossfleet_lab_suite | default('bookworm') | trim | lower }}"
lab_packages: "{{ [crossfleet_lab_packages | default([])] | flatten | join(' ') | lower | regex_findall('[^\\s,;]+') }}"
lab_cache_dir: "{{ crossfleet_cache_dir | default('~/.cache/crossfleet') | expanduser | realpath }}"
lab_debian_mirror: "{{ crossfleet_debian_mirror | default('') }}"
