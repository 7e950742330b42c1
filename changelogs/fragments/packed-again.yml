---
minor_changes:
  - After the upgrade each distribution is packed once more, and TensorFlow's kernels and the model runner are built once more.
  - CI tests the collection on the newest ansible-core, as well as on 2.19.
bugfixes:
  - A build no longer fails on a Python that lacks ``os.memfd_create``, as those from conda-forge do.
