---
major_changes:
  - An app is built in what looks like the board, and relocated when it is unpacked, so that most projects need no edit.
    The builder needs ``patchelf``, and ``qemu-user`` unless the app sets ``imitate_board`` to false.
minor_changes:
  - An app's ``build`` may be ``meson``, ``autotools``, ``make`` or ``none``, and Bazel projects may have a ``MODULE.bazel``.
  - An app's packages are locked in ``crossfleet.lock``, are in the bill of materials, and may come from other ``repositories``.
  - The checks ``ctest`` and ``meson`` run a project's own tests on the board.
  - A crash has a backtrace with files and lines, and ``scripts/debug`` attaches gdb to a program on a board.
  - The toolchain role and an SDK have a Meson cross file and an environment script.
  - The filter ``diagnose`` names the Debian package that has a missing header, library or CMake file.
bugfixes:
  - An app is built again when a file that it reads outside its folder changes.
  - What an app installs to an absolute path is shipped, and so are a virtual environment and a dangling link in its ``files``.
  - A file that only its owner may read stays so on the board.
  - A failed link shows the linker's own error.
