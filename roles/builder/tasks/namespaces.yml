---
- name: Exempt the builder's user, or say what else can be done
  delegate_to: "{{ builder_host }}"
  block:
    - name: Add an AppArmor profile that allows user namespaces
      ansible.builtin.script: allow-namespaces.sh {{ __builder_ahead.user_to_exempt }}
      become: true
  rescue:
    - name: Stop, since the build would be another
      ansible.builtin.fail:
        msg: "{{ __builder_ahead.obstacle }} {{ ansible_failed_result.stderr | default('') or ansible_failed_result.msg }}"
