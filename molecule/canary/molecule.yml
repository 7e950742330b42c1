---
# A release that fails on the canary reaches no other board.
scenario:
  name: canary
