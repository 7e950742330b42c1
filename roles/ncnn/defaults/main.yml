---
ncnn_target: "{{ crossfleet_target | default('armhf', true) }}"
