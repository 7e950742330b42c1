---
rollout_canaries: "{{ crossfleet_canaries | default(0) }}"
rollout_wave_size: "{{ crossfleet_wave_size | default('100%') }}"
rollout_max_failures: "{{ crossfleet_max_failures | default('100%') }}"
rollout_rollback_on_halt: "{{ crossfleet_rollback_on_halt | default(false) }}"
rollout_output_dir: "{{ crossfleet_output_dir | default('out') | expanduser | realpath }}"
rollout_boards: "{{ _crossfleet_boards | default([]) }}"
