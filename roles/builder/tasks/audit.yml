---
- name: Ask Debian for security updates, and fail if a live release lacks one
  crossfleet.arm._audit_report:
    builder: "{{ builder_host }}"
    boards: "{{ builder_boards }}"
  delegate_to: "{{ builder_host }}"
