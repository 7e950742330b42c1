"""The steps of a build, in their order: job, builder, planning, libraries, packing. They know nothing of boards."""
