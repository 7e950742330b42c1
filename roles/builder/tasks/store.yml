---
- name: List the store, and prune it if a limit is set
  crossfleet.arm._build:
    step: prune_store
  delegate_to: "{{ builder_host }}"
