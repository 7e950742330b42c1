---
report_output_dir: "{{ crossfleet_output_dir | default('out') | expanduser | realpath }}"
report_merge_from: "{{ crossfleet_merge_from | default([]) }}"
report_boards: "{{ _crossfleet_boards | default([]) }}"
