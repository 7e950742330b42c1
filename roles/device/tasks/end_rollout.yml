---
- name: Go back if the rollout has halted, and else prune
  crossfleet.arm._rollout:
    step: end
