---
major_changes:
  - An app's build sees only its inputs, and its key is the hash of them all. The app's new key ``inputs`` names files outside the
    project, or ones that git ignores.
minor_changes:
  - A step of a library in ``crossfleet_libraries`` may name any build system that an app can have.
  - A builder of the board's own architecture imitates the board too, with no QEMU.
  - On Ubuntu, set-up adds an AppArmor profile with which a build may make its namespace.
  - Make is not run a second time after a compile error.
  - The run lists what is not shipped of a package that an app names.
breaking_changes:
  - >-
    A project that reads a file outside its folder, such as ``../common/pins.h``, now stops. So does one whose programs name such a file.
    Add the line that the run prints, such as ``inputs: [../common]``, to the app. In a plain cross build or with Bazel, also change an
    absolute path to a relative one.
  - >-
    Files that git ignores are absent from an app's build, with ``build: none`` too. Name those that it needs in the app's ``inputs``.
  - Hidden files, private keys, vaults, inventories and source code are shipped only if the project installs them or you name them. Name
    each that the app needs in its ``inputs`` or, if it lies in a folder of ``files``, in ``files``.
  - A builder that cannot imitate a board no longer falls back on a plain cross build. Allow what the run asks for, or set the app's
    ``imitate_board`` to false.
  - A library in ``crossfleet_libraries`` sees only its source, its recipe's files and the builder's tools. Put a link to any other file
    in its source.
  - A builder needs Linux 5.3 and ``ptrace`` for an app or a library of your own, and a toolchain of your own must be a 64-bit program.
  - Every library and app is built once more, since earlier store entries may be wrong. Run the playbook ``store`` with a limit to prune
    those, and empty a shared store. You may delete ``~/.ansible/crossfleet/hashes.json``.
security_fixes:
  - >-
    Earlier releases could ship private files to every board: all of a project with ``build: none``, a folder that a program named, even
    the one above the project, and the project's files along with its own tests. To see what a build holds, run
    ``tar -tzf`` on each ``.tar.gz`` in ``out/builds`` and ``out/dist``, and look under ``project/``, ``bin/``, ``libexec/`` and ``files/``.
    If one holds a private file, deploy this release with ``crossfleet_keep_releases: 1``, which removes the earlier releases from the
    boards. Then delete those builds from the output folder, the app's entries ``APP_app-*`` from the cache's ``store`` and from a shared
    store, and the cache's ``work``. Replace each key, password and token that was shipped. If a vault's password was, replace all that
    its vaults hold.
  - A password or a token in an app's ``git`` URL is no longer kept in ``out/checkouts``. The next run deletes the app's old checkout.
    Replace the token if others could read that folder, or a copy of it such as a CI artifact.
bugfixes:
  - ccache no longer returns an old object after a change to data that the assembler embeds, or after a new header hides another.
  - A kept build folder is no longer used after a change to a file that the linker or the assembler reads.
  - A build no longer writes in the folders beside its project.
  - Inside a build, ``git describe --dirty`` and its like see uncommitted changes.
  - A run ships the builds that it planned, whatever another run builds or prunes in the same output folder.
  - The time to gather an app's release no longer grows as its files times its links.
