---
__runtime_recipe:
  disk_mb: 20
  steps:
    - script: collect.sh
