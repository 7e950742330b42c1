---
- name: Start, stop or restart the services
  ansible.builtin.import_playbook: _operate.yml
  vars:
    _crossfleet_action: service
    _crossfleet_required: {crossfleet_service_state: restarted}
