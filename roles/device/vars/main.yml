---
# With this, the modules read each device_* input in place of the crossfleet_* variable of the same name.
__device_has_inputs: true

# The tasks that have `become` use it only for an app's `system` and for a reboot. All else runs as the login.
# Ansible's own sudo plugin does not see the password prompt of sudo-rs. Any other method that the user has chosen holds.
__device_chosen_method: "{{ lookup('ansible.builtin.config', 'DEFAULT_BECOME_METHOD') }}"
__device_become_method: "{{ 'crossfleet.arm._sudo' if __device_chosen_method == 'sudo' else __device_chosen_method }}"
