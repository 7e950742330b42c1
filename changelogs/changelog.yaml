---
ancestor: null
releases:
  1.0.0:
    changes:
      release_summary: The first release. The reference lists what later releases
        keep working.
    release_date: '2026-12-26'
  1.1.0:
    changes:
      bugfixes:
        - A cached check of a model is not compared with itself.
        - A daemon that a check starts no longer holds up the run.
        - A dead service fails its board in ``status`` and ``verify``, and ``deploy``
          restarts it.
        - A failed link shows the linker's own error.
        - A file joins a unity batch only if the preprocessor shows that the batch
          changes nothing that it reads.
        - A file that only its owner may read stays so on the board.
        - A full board is pruned before the upload, if that makes room.
        - A halted rollout can be rolled back with ``crossfleet_keep_releases`` at
          1.
        - A hook under ``all`` may use a board's own variables.
        - A hook's output can no longer fill the board's disk.
        - A library that picks its code by the CPU, such as libgcrypt, no longer has
          an older board refused.
        - A login shell such as tcsh is refused by name.
        - A power cut just after a deploy no longer leaves a service's unit empty.
        - A run with ``--tags``, or with a refused inventory, fails and replaces the
          earlier report.
        - A service that dies within 15 s of its start no longer goes live.
        - An ELF file for another machine among an app's ``files`` no longer stops
          the build.
        - An app is built again when a file that it reads outside its folder changes.
        - An app may be named ``data`` or ``job``.
        - Code with a 32-bit ``time_t`` is never linked with libraries that have a
          64-bit one.
        - On 32-bit Raspberry Pi OS, a release uses its own C++ library, since the
          board's lays out a ``shared_ptr`` in another way.
        - The Arm NN runner does not take an empty profile for the backend that was
          asked for.
        - The default tolerance passes a deep quantized model whose kernels only round
          differently.
        - What an app installs to an absolute path is shipped, and so are a virtual
          environment and a dangling link in its ``files``.
        - '``deploy`` is refused while an app declares another ``version`` than that
          of the latest build.'
      major_changes:
        - A library's key hashes what its build gets, and not crossfleet's code. Each
          library is built once more after this upgrade.
        - An app is built in what looks like the board, and relocated when it is unpacked,
          so that most projects need no edit. The builder needs ``patchelf``, and
          ``qemu-user`` unless the app sets ``imitate_board`` to false.
        - The controller needs pydantic. After an upgrade, run ``pip install -r requirements.txt``.
        - The stack ``tflite`` has XNNPACK, which apps get by default. A model's run
          on the backend ``xnnpack`` blocks a release only if its ``backends`` names
          that.
      minor_changes:
        - A board whose home would not outlast a reboot is refused, unless ``crossfleet_allow_volatile_home``
          is true.
        - A crash has a backtrace with files and lines, and ``scripts/debug`` attaches
          gdb to a program on a board.
        - A failed board's log is written to ``logs/BOARD.failed.log`` in the output
          folder.
        - A model may have dynamic shapes, strings, a ``signature``, ``threads``,
          and the judges ``top_k`` and ``min_cosine``.
        - A model's ``dataset``, ``min_accuracy`` and ``max_accuracy_drop`` stop a
          less accurate model from going live.
        - A run with nothing to do skips the toolchain's tasks, and does not hash
          large unchanged files again.
        - A service takes ``watch``, ``environment``, ``after`` and ``settings``,
          and an app takes ``config``. Each board renders its own.
        - A service's release that was never confirmed is taken back at the next boot.
        - An app names the ``groups`` and ``devices`` that it needs.
        - An app's ``build`` may be ``meson``, ``autotools``, ``make`` or ``none``,
          and Bazel projects may have a ``MODULE.bazel``.
        - An app's build folder is kept between builds, so that an edit compiles only
          what it touches.
        - An app's packages are locked in ``crossfleet.lock``, are in the bill of
          materials, and may come from other ``repositories``.
        - An upload sends only the differences within a changed file, and ``crossfleet_upload_limit``
          limits its rate.
        - Builders may run Ubuntu, take Debian from a ``mirror+file:`` list, or be
          arm64 machines.
        - Checks and hooks have the board's locale, and the service's environment.
        - Each build has a version and a record, and is kept. ``crossfleet_release``
          names the one to deploy or to roll back to.
        - Each library's role runs alone in a playbook, and sets ``ROLE_prefix``.
        - Each run writes ``retry.txt``, and ``report.html`` shows each board's last
          deploys.
        - Entries in a shared store can be signed, and a builder that has a public
          key takes no others.
        - Every pinned source has an origin that lasts, and a suite that has moved
          to Debian's archive is found there.
        - Libraries that do not need each other are built at the same time, under
          one limit on compilers.
        - LiteRT is needed only to compute a model's outputs.
        - The callback ``crossfleet.arm.progress`` shows a line for each library and
          board, and each failure once.
        - The checks ``ctest`` and ``meson`` run a project's own tests on the board.
        - The filter ``diagnose`` names the Debian package that has a missing header,
          library or CMake file.
        - The playbook ``benchmark`` ranks every runtime, backend and number of threads
          that a board can have.
        - The playbook ``init`` starts a project, and the playbook ``doctor`` lists
          all that is wrong with one.
        - The playbooks ``releases``, ``undo``, ``logs``, ``service`` and ``remove``
          are new.
        - The stack ``tensorflow`` is built from source for ``armhf``, with the kernels
          that ``crossfleet_options.tensorflow`` names.
        - The stack and role ``onnxruntime`` run ``.onnx`` models on ``arm64``.
        - The target ``armv6`` and the lab model ``pi0`` serve a Pi Zero or Pi 1.
        - The toolchain role and an SDK have a Meson cross file and an environment
          script.
        - '``crossfleet_lab_machine: vm`` makes a lab board a whole machine. ``lab_power_cut``
          and ``lab_reboot`` act on it.'
        - '``crossfleet_libraries`` holds recipes for your own libraries, and an app
          names them in ``libraries``.'
        - '``docs/variables.schema.json`` lets an editor check and complete the variables.'
        - '``status`` sums the fleet up by version, and lists the boards that are
          behind and the apps that the inventory does not name.'
      release_summary: Services, rollouts, untidy projects, real models and TensorFlow
        for 32-bit boards.
      security_fixes:
        - A redirect to another host no longer carries the shared store's password.
        - A vaulted value that a board prints is hidden in reports and logs.
        - Your own apps and models stay out of a shared store unless ``crossfleet_shared_store_own``
          is true.
    fragments:
      - field.yml
      - fleet.yml
      - inference.yml
      - projects.yml
      - quick.yml
      - services.yml
      - summary.yml
      - typed-core.yml
    plugins:
      callback:
        - description: Show how far each library and board is, and each failure once
          name: progress
          namespace: null
    release_date: '2026-12-30'
