---
- name: Run the models in a scratch folder, under the board's lock
  crossfleet.arm._benchmark:
    step: measure
