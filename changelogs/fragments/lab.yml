---
minor_changes:
  - The lab refuses to start a whole machine for which the controller has too little free memory.
