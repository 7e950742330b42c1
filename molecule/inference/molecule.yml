---
# Real models on XNNPACK, ncnn and ONNX Runtime, accuracy as a gate, and the playbook `benchmark`.
ansible:
  playbooks:
    converge: ../shared/site.yml
