---
- name: Compare the live releases with their manifests
  crossfleet.arm._inspect:
    step: status
