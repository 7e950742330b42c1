---
__builder_job:
  goal: "{{ __builder_goal | default('distributions') }}"
  boards: "{{ builder_boards }}"
  output_dir: "{{ builder_output_dir }}"
  library: "{{ builder_library | default(none) }}"

# For the toolchain role. The play's host only drives the build, so the builder's own variables come first.
__builder_cache_dir: "{{ hostvars[builder_host].crossfleet_cache_dir | default(crossfleet_cache_dir) | default('~/.cache/crossfleet') }}"
__builder_targets: "{{ hostvars[builder_host].crossfleet_targets | default(crossfleet_targets) | default({}) }}"
__builder_debian_mirror: "{{ hostvars[builder_host].crossfleet_debian_mirror | default(crossfleet_debian_mirror) | default('') }}"
