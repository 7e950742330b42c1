---
toolchain_target: "{{ crossfleet_target | default('armhf') | trim | lower }}"
toolchain_cache_dir: "{{ crossfleet_cache_dir | default('~/.cache/crossfleet') }}"
