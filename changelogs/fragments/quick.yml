---
minor_changes:
  - An upload sends only the differences within a changed file, and ``crossfleet_upload_limit`` limits its rate.
  - An app's build folder is kept between builds, so that an edit compiles only what it touches.
  - Libraries that do not need each other are built at the same time, under one limit on compilers.
  - A run with nothing to do skips the toolchain's tasks, and does not hash large unchanged files again.
  - The stack ``tensorflow`` is built from source for ``armhf``, with the kernels that ``crossfleet_options.tensorflow`` names.
  - The callback ``crossfleet.arm.progress`` shows a line for each library and board, and each failure once.
  - The playbook ``init`` starts a project, and the playbook ``doctor`` lists all that is wrong with one.
  - A failed board's log is written to ``logs/BOARD.failed.log`` in the output folder.
