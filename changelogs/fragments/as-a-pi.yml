---
breaking_changes:
  - >-
    A build that asks which board it is on is shown a Raspberry Pi, and its release is refused by a board of another family. For a
    Jetson, set the app's ``imitate_board`` to ``tk1``. To get the build of before, set it to ``generic``.
  - >-
    A user's 32-bit build makes Arm code, as on Raspberry Pi OS. If a project's assembly needs Thumb, add ``-mthumb`` to its options.
  - >-
    A board is refused if its C library is too old for a library that a script loads, and a build stops if it mixes two layouts of
    ``shared_ptr``. Each message gives the lines of inventory that mend it.
minor_changes:
  - The check ``make`` runs a project's ``make check`` or ``make test`` on the board.
  - A service keeps the end of its log, and that of its last crash, through a boot. Each service is restarted once to get that.
  - A limit that a board cannot enforce, or a unit that it lacks, is refused before the upload.
  - A project can install a library and then build a tool with it.
bugfixes:
  - The folders that a project installs for its state lie in the data folder, and outlive its releases.
  - A launcher finds the app's config and data under ``sudo`` and in a system unit.
  - A program or a script can start its helper by the installed path.
  - A 32-bit program with a fixed address runs on a real kernel, whichever patchelf the builder has.
  - The bundle of ``ca-certificates`` is shipped, and so are the indexes that GLib's and GdkPixbuf's install scripts make.
  - A program can use a board's library that has a RUNPATH, and ``loads`` starts a program as its launcher does.
  - A script with CRLF line ends runs, and ``setcap`` in an install rule is told of.
  - A service's unit works with a systemd from before 233, and a Pi Zero's programs say nothing of ``libarmmem``.
  - A Debian 13 builder takes a repository's key that has signed itself with SHA-1.
  - The manual's command for a sysroot copies a 64-bit board too.
  - GitLab shows the reason of each failure in ``junit.xml``.
  - The execution environment has a base that ansible-builder supports.
