---
# With this, the modules read each device_* input in place of the crossfleet_* variable of the same name.
__device_has_inputs: true
