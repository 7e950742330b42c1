---
galaxy_info:
  author: The crossfleet developers
  description: Build ONNX Runtime
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
