---
minor_changes:
  - A file that has only been renamed or moved is no longer uploaded again, and the time of such a deploy grows linearly with the files.
