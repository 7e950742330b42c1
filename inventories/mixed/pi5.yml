---
# A 64-bit board, beside the lab's three. See docs/lab.md.
emulated:
  hosts:
    pi5:
      ansible_port: 2205
      ansible_user: pi
      crossfleet_lab_model: pi5
      crossfleet_lab_suite: bookworm
      crossfleet_target: arm64
