---
- name: Make the earlier releases live
  crossfleet.arm._rollback:
    output_dir: "{{ device_output_dir }}"
    lock_wait: "{{ device_lock_wait }}"
    before_activate: "{{ device_before_activate }}"
    after_activate: "{{ device_after_activate }}"
    health_check: "{{ device_health_check }}"
    hook_timeout: "{{ device_hook_timeout }}"
    undo: "{{ __device_undo | default(false) }}"
