---
toolchain_target: "{{ crossfleet_target | default('armhf') | trim | lower }}"
toolchain_cache_dir: "{{ crossfleet_cache_dir | default('~/.cache/crossfleet') }}"
toolchain_own_targets: "{{ crossfleet_targets | default({}) }}"
toolchain_debian_mirror: "{{ crossfleet_debian_mirror | default('') }}"
