---
# A board that is down is reported, holds up no other, and is all that a rerun has left to do.
scenario:
  name: board_down
