---
onnxruntime_target: "{{ crossfleet_target | default('arm64', true) }}"
