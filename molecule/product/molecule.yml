---
# The product of docs/products.md, from its first deploy to its removal, on a VM with udev and apt.
scenario:
  test_sequence:
    - destroy
    - create
    - verify
    - destroy
