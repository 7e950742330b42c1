---
- name: Compare the live releases with their manifests
  crossfleet.arm._status:
    output_dir: "{{ device_output_dir }}"
