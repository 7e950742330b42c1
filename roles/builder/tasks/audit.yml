---
- name: Ask Debian for security updates, and fail if a live release lacks one
  crossfleet.arm._audit:
    step: list_updates
    boards: "{{ builder_boards }}"
  delegate_to: "{{ builder_host }}"
