---
- name: Start, stop or restart the services
  crossfleet.arm.release:
    state: "{{ crossfleet_service_state }}"
