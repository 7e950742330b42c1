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
  2.0.0:
    changes:
      breaking_changes:
        - Your apps and libraries are built without ``NDEBUG``, since a check that
          used ``assert`` could not fail. To turn the asserts off again, set one of
          their ``options``. That is ``CMAKE_BUILD_TYPE`` to ``Release``, ``b_ndebug``
          to true, or ``copt`` to ``-DNDEBUG``. If you have set one for an app, set it
          for the app's libraries too.
        - A CMake project within one of your libraries is given a toolchain file,
          as one within an app is. If it has a cached default of its own, name that
          file in its ``CMAKE_ARGS``.
        - A CMake project stops if it has a cached default for ``CMAKE_PROJECT_INCLUDE_BEFORE``
          or appends to it. So does one that the step ``cmake`` builds, for ``CMAKE_PROJECT_INCLUDE``.
          Set an option of that name to the project's file.
        - A ``.tflite`` file with several signatures needs the key ``signature``.
          Before, only its first graph was checked. Declare one model for each signature
          that you use.
        - A board is refused if its C library is too old for a library that a script
          loads, and a build stops if it mixes two layouts of ``shared_ptr``. Each
          message gives the lines of inventory that mend it.
        - A build that asks which board it is on is shown a Raspberry Pi, and its
          release is refused by a board of another family. For a Jetson, set the app's
          ``imitate_board`` to ``tk1``. To get the build of before, set it to ``generic``.
        - A build's inputs leave out ``__pycache__``, and folders that have a ``CACHEDIR.TAG``,
          such as Cargo's ``target``. If the app needs such a folder, delete the tag.
        - A builder needs Linux 5.3 and ``ptrace`` for an app or a library of your
          own, and a toolchain of your own must be a 64-bit program.
        - A builder that cannot imitate a board no longer falls back on a plain cross
          build. Allow what the run asks for, or set the app's ``imitate_board`` to
          false.
        - A check that is just ``pytest``, ``cargo``, ``cargo test``, ``go``, ``go
          test``, ``make``, ``make check`` or ``make test`` stands for the project's
          own tests. To run a program of that name, write ``command pytest``.
        - A compile farm's traffic goes through SSH from the controller. Give each
          builder a login by key, and let its sshd forward TCP. ``crossfleet_farm_addresses``
          has no effect any more, and can be removed.
        - A deploy runs a new or changed ``crossfleet_health_check`` on the live release,
          and fails the board if it fails. The first deploy after the upgrade runs
          it once. It must work with an empty ``$CROSSFLEET_PREVIOUS``.
        - A library in ``crossfleet_libraries`` sees only its source, its recipe's
          files and the builder's tools. Put a link to any other file in its source.
        - 'A model that fails on ``xnnpack`` now blocks its release, since that is
          the backend that an app on ``tflite`` gets. This also holds for a distribution
          that 1.1.0 built. Run the playbook ``verify`` to check what is live. If
          your app does not use XNNPACK, give the model ``backends: [cpu]``. A model''s
          run in ``report.json`` no longer has the key ``advisory``.'
        - A model that no stack of the run can take stops the run. If the model is
          for other runs, name their stacks in its ``stacks``.
        - A model with ``max_accuracy_drop`` fails if the live release's model crashes
          or times out on the dataset. To replace such a release, deploy once without
          that key.
        - A plain ``rollback`` returns a board to the set of releases that it ran
          before. So an app that has not changed in the last deploy stays, and one
          that the last deploy added is left with no release live. To take back only
          some apps, name them in ``crossfleet_stacks``.
        - 'A project that reads a file outside its folder, such as ``../common/pins.h``,
          now stops. So does one whose programs name such a file. Add the line that
          the run prints, such as ``inputs: [../common]``, to the app. In a plain
          cross build or with Bazel, also change an absolute path to a relative one.'
        - A service's ``settings`` cannot have ``AmbientCapabilities`` or ``OnCalendar``,
          which had no effect. Use ``capabilities`` or ``schedule``.
        - A shared store on plain HTTP is refused beyond loopback, unless ``crossfleet_shared_store_public_keys``
          is set. Move it to https, or sign its entries. Then delete ``store`` in
          each builder's cache, if others could have changed what it took.
        - A user's 32-bit build makes Arm code, as on Raspberry Pi OS. If a project's
          assembly needs Thumb, add ``-mthumb`` to its options.
        - A value from a vault in an app's ``options``, in ``crossfleet_options``
          or in a library's ``steps`` or ``settings`` is refused. Move a secret to
          ``config`` or ``service.environment``, and have the program read it when
          it runs. Move a value that is no secret out of the vault.
        - An app or a library of your own cannot be called ``ncnn``. Nor can a library
          be called ``ncnn_example``, ``ncnn_runner``, or as one of the parts ``onnxruntime_*``.
          Use the stack, or rename yours. After renaming an app, move its folder ``data``
          on each board from ``~/crossfleet/ncnn`` to the new name's.
        - 'An app''s ``checks`` and ``service.arguments`` now travel with each board''s
          settings, and are no longer in its distribution. A play that only deploys
          such an app must define it: give that play the same ``crossfleet_apps``
          as the build has. A build that ``crossfleet_release`` names gets the inventory''s
          present checks. If an older build cannot pass a newer check, give its boards
          their own ``checks``. The first deploy after the upgrade runs the hooks,
          and restarts the service, of an app that has checks or a secret in its settings.'
        - By default, a quantized model is allowed at most half of the noise that
          zeroing any one of its layers gives. Where the judge cannot tell rounding
          from such damage, the check fails. Give that model ``top_k``, ``min_cosine``,
          a tolerance, or a ``dataset`` with ``min_accuracy``. Build again, since
          older distributions keep their wider limits.
        - Every build now writes ``crossfleet.lock``, since the carried C and C++
          libraries are locked too. Commit the file. An offline folder lacks those
          packages, so run ``gather`` again.
        - Every library and app is built once more, since earlier store entries may
          be wrong. Run the playbook ``store`` with a limit to prune those, and empty
          a shared store. You may delete ``~/.ansible/crossfleet/hashes.json``.
        - 'Files that git ignores are absent from an app''s build, with ``build: none``
          too. Name those that it needs in the app''s ``inputs``.'
        - Files that were added or changed in a release or its config now stay on
          the board, in ``~/crossfleet/STACK/rescued``. If an app writes in its release,
          have it write in ``$CROSSFLEET_DATA``, or empty that folder from time to
          time. ``status`` shows its size.
        - Hidden files, private keys, vaults, inventories and source code are shipped
          only if the project installs them or you name them. Name each that the app
          needs in its ``inputs`` or, if it lies in a folder of ``files``, in ``files``.
        - If a login's home has a path of over 57 bytes plus the length of the app's
          name, an app that finds files by its prefix or by ``/proc/self/exe`` fails
          the check ``loads``, since it would not find them. Use a login with a shorter
          home.
        - No password is sent to a shared store or a source over plain HTTP, beyond
          loopback. Serve it over https or through an SSH tunnel, and replace a password
          that has travelled in the clear.
        - The controller needs more Python packages. After the upgrade, run ``pip
          install -r`` on the collection's ``requirements.txt`` again, as the README shows.
        - The model builder refuses ``values`` that lie outside their ``range`` in
          a ``uint8`` model. It used to clip them. Widen the range, or remove it.
        - The playbook ``report`` counts a board as ``not_reached`` if its pass is
          older than a build in ``dist/`` that it does not run. Deploy to that board,
          or leave it out with ``--limit``.
        - The roles ``device``, ``app`` and ``builder`` refuse a variable that looks
          like one of crossfleet's and is none, as the playbooks do. Correct its name
          or, if it is your own, give it another prefix.
        - '``--tags`` and ``--skip-tags`` with ``build`` or ``deploy`` now also select
          among the plays of an imported ``site``, with a warning. If your own playbook
          has a tag of either name for something else, rename it.'
        - '``bootstrap`` asks before it trusts a new host key, and refuses one if
          it has no terminal. In a script, set ``crossfleet_bootstrap_fingerprint``,
          or add ``--ssh-extra-args ''-o StrictHostKeyChecking=accept-new''``.'
        - '``build``, ``sdk`` and ``gather`` fail if they could make nothing for a
          board, such as one that is off and has never been seen. Set ``crossfleet_target``
          for that board, or leave it out with ``--limit``.'
        - '``lab_up``, ``lab_reboot`` and ``lab_power_cut`` fail if no board of the
          run is in the group ``emulated``. Call them only with an inventory that
          has one.'
        - '``releases`` fails, after its list, if a board did not answer. Leave that
          board out with ``--limit``.'
        - '``site`` and ``deploy`` refuse a board that is ahead, which runs a newer
          build than the latest in an output folder that lacks that build. Update
          the project and build it. To go back on purpose, name the older build in
          ``crossfleet_release``.'
        - '``site`` and ``deploy`` refuse a board whose ``~/crossfleet`` is read-only,
          even if it seems up to date. Remount the card, or check such a board with
          ``status``.'
      bugfixes:
        - With the toolchain files for Bazel, a build by hand noticed no edit of a header.
          Copy the new files into your workspace, and run ``bazel clean``.
        - An app may ship an ELF file that is no program, such as Guile's bytecode,
          and a program that has a vendor's note.
        - A damaged program or library of the target stops the build, which names it.
          Among an app's files or plugins it was shipped as data.
        - gdb waits for a board that is slow to start gdbserver.
        - A 32-bit program with a fixed address runs on a real kernel, whichever patchelf
          the builder has.
        - A Debian 13 builder takes a repository's key that has signed itself with
          SHA-1.
        - A ``rollback`` that names a build of one stack no longer takes back the
          other stacks of the boards that lack that stack.
        - A board that is off gets a build for the target that it last had.
        - A board that runs Dropbear is served. Some commands were longer than the
          9,000 bytes that it takes.
        - A build no longer fails on a Python that lacks ``os.memfd_create``, as those
          from conda-forge do.
        - A build no longer writes in the folders beside its project.
        - A dataset that the card has damaged is sent again.
        - A deploy mends the damage that ``status`` or ``verify`` has found, and restarts
          a service whose files it has put back.
        - A file that was added to a release no longer stops a deploy, even if the
          login cannot read it, and no longer stops a rollback.
        - A kept build folder is no longer used after a change to a file that the
          linker or the assembler reads.
        - A launcher finds the app's config and data under ``sudo`` and in a system
          unit.
        - A program can use a board's library that has a RUNPATH, and ``loads`` starts
          a program as its launcher does.
        - A program or a script can start its helper by the installed path.
        - A release that has had several versions answers to each of them on the board.
        - A repair, pruning and ``remove`` no longer delete what an app or a person
          wrote in a release or its config.
        - A run for several targets gave them all one version of a stack, even where
          ``only_for`` gave a target another.
        - A run ships the builds that it planned, whatever another run builds or prunes
          in the same output folder.
        - A script with CRLF line ends runs, and ``setcap`` in an install rule is
          told of.
        - 'A service with ``Restart: always`` that ends with exit code 0 no longer
          fails the deploy.'
        - A service's unit works with a systemd from before 233, and a Pi Zero's programs
          say nothing of ``libarmmem``.
        - An app's kept build folder no longer keeps an old object where Ninja's list
          of headers is wrong, as after an edit of a header that was identical to
          another. It is not used after a power cut has emptied one of its files.
        - An emulated board may have an underscore in its name.
        - GitLab shows the reason of each failure in ``junit.xml``.
        - Going back needs no free space on the card, also for an app with config,
          hooks or a service.
        - Inside a build, ``git describe --dirty`` and its like see uncommitted changes.
        - On a CPU with dot-product instructions, such as a Pi 5's, TF Lite crashed
          in a float layer with quantized weights that was given several rows.
        - On the stack ``tflite``, XNNPACK gave wrong values after a ``MEAN`` or ``SUM``
          that keeps its axes, as in MobileNetV3 and EfficientNet.
        - TF Lite gave wrong answers for float layers whose quantized weights have
          a scale for each channel, as in a MobileNetV2 with only its weights quantized.
          ``FULLY_CONNECTED``, ``BATCH_MATMUL``, ``EMBEDDING_LOOKUP`` and ``CONV_2D``
          now apply the scales, and the recurrent operators refuse such weights. Build
          and deploy again any app that runs such a model.
        - The accuracy of a classifier whose only output is one quantized chance was
          measured as if that were a class's number.
        - The bundle of ``ca-certificates`` is shipped, and so are the indexes that
          GLib's and GdkPixbuf's install scripts make.
        - The execution environment has a base that ansible-builder supports.
        - The folders that a project installs for its state lie in the data folder,
          and outlive its releases.
        - The manual's command for a sysroot copies a 64-bit board too.
        - The services of all apps that change are stopped before any switch, so that
          no old one runs beside a new one.
        - The time to gather an app's release no longer grows as its files times its
          links.
        - ccache no longer returns an old object after a change to data that the assembler
          embeds, or after a new header hides another.
      major_changes:
        - A board carries out a deploy by itself, from an order. It finishes or goes
          back even if the run is stopped or the connection is lost, unless the controller
          is to judge one of its checks. The playbook ``undo`` takes such a deploy
          back.
        - 'A board with ``crossfleet_pull: true`` fetches signed orders from the registry
          by itself, or takes them from a USB stick. The playbook ``enroll`` prepares
          it, ``publish`` writes the orders in waves, and ``status``, ``releases``
          and ``undo`` work from its reports.'
        - A team shares its builds, debug symbols, history and results through ``crossfleet_registry``,
          which is a folder, an HTTP server that takes PUT, or an S3 bucket. Playbooks
          then give the same answers from any controller, and from a CI job with an
          empty output folder. An output folder that exists moves in with its first
          run.
        - 'An app may be in Python, Rust or Go, with ``build: python``, ``cargo``
          or ``go``, and with the checks ``pytest``, ``cargo`` and ``go``. A Python
          release carries its interpreter, unless the app sets ``board_python``.'
        - An app may have only data, and ``uses`` ties an app to others, so that they
          are checked, restarted and taken back as one.
        - An app may have several ``services``, each with its ``program``. A service
          may have a ``schedule`` or ``capabilities``.
        - An app's ``system`` sets files, groups, packages and lines of ``config.txt``
          as root, and the playbook ``reboot`` restarts boards in waves.
        - An app's build sees only its inputs, and its key is the hash of them all.
          The app's new key ``inputs`` names files outside the project, or ones that
          git ignores.
        - Several stacks or apps switch as one, and after a power cut they go back
          as one. ``crossfleet_before_activate`` now runs for all of them before any
          moves.
        - The playbook ``dev`` builds an app after each save, starts it again on one
          board and shows its output. It makes no release.
        - The stack ``onnxruntime`` serves ``armhf`` too, where it is built from the
          source of version 1.21.
        - The stack and role ``ncnn`` build ncnn from source. A model may be ncnn's
          ``.param`` and ``.bin``, or an ``.onnx`` file, which the controller converts
          with ``pnnx`` and judges against the original.
      minor_changes:
        - A Makefile that calls ``cargo`` or ``go`` builds for the board.
        - A board with ``crossfleet_often_off`` is ``absent`` while it is off, and
          fails no run until that time has passed since it was last seen.
        - A board's login shell may be fish or tcsh.
        - A builder of the board's own architecture imitates the board too, with no
          QEMU.
        - A deploy with plain checks and config takes three SSH commands, and ``--check``
          prints its order.
        - A download is tried again after the answer 429, and one that fails keeps
          the files that have arrived.
        - A file that has only been renamed or moved is no longer uploaded again,
          and the time of such a deploy grows linearly with the files.
        - A limit that a board cannot enforce, or a unit that it lacks, is refused
          before the upload.
        - A model can be checked in any app that its ``stacks`` names.
        - A project can install a library and then build a tool with it.
        - A project that installs a udev rule or the like is told the line of ``system``
          to add.
        - A run that locks Debian's packages no longer has apt make its cache again
          at each step.
        - A service keeps the end of its log, and that of its last crash, through
          a boot. Each service is restarted once to get that.
        - A step of a library in ``crossfleet_libraries`` may name any build system
          that an app can have.
        - After an edit of a CMake library that ``crossfleet_sources`` takes from
          a ``path``, only the objects that it touches are compiled.
        - After the upgrade each distribution is packed once more, and TensorFlow's
          kernels and the model runner are built once more.
        - An origin may be a Python package's source distribution, as ``sdist``.
        - CI tests the collection on the newest ansible-core, as well as on 2.19.
        - In a checkout, ``make try-hardware`` tries crossfleet on your own boards,
          and writes a report that names no host.
        - Make is not run a second time after a compile error.
        - Many small requests to one HTTP server are quicker, since the certificates
          are loaded once.
        - On Ubuntu, set-up adds an AppArmor profile with which a build may make its
          namespace.
        - On ``arm64``, XNNPACK takes up to 11% fewer instructions, with the same
          int8 results.
        - Settings, datasets, a project's tests and a benchmark's runtimes resume
          after a cut, as releases do.
        - The bill of materials lists only what is shipped, by names that Trivy and
          Grype look up. A recipe's source may give ``purl`` and ``cpe``.
        - The check ``make`` runs a project's ``make check`` or ``make test`` on the
          board.
        - The history says who made each change and from which commit, and ``releases``
          lists the last ten.
        - The lab refuses to start a whole machine for which the controller has too
          little free memory.
        - The modules ``board_facts``, ``distribution`` and ``release`` build and
          deploy from a playbook of your own, with check mode.
        - The playbook ``audit`` lists the live releases that carry a package for
          which Debian has a security update.
        - The playbook ``doctor`` plans each build, and so finds an app with no build
          file, a git version that does not exist, and the like. It also finds an
          emulated board whose port is taken.
        - The playbook ``site`` has the tags ``build`` and ``deploy``. It refuses
          any other tag, in ``--skip-tags`` too.
        - The playbook ``sync`` lets a play of your own use the registry, and ``store``
          prunes it.
        - The playbooks ``logs`` and ``service`` take one service's name in ``crossfleet_service``.
        - The roles ``onnxruntime`` and ``tensorflow`` refuse the target ``armv6``
          before they build, as their stacks do.
        - The run lists what is not shipped of a package that an app names.
        - The stack ``tflite`` has the backend ``xnnpack_fp16``, which is checked
          only where a model names it.
        - The table of boards that ends a run fits 80 columns. Where it would not,
          the checks and the models' figures go on in parts below.
        - With ``--check``, ``site`` and ``deploy`` list only what would change.
        - With ``--diff``, a deploy shows the config, settings and files that change,
          with secrets hidden.
        - '``benchmark`` ranks half precision too, gives each run''s error and accuracy,
          and ends with the inventory that chooses the winners through ``crossfleet_model_choices``.
          It now measures a model''s ``dataset``, and does not rank a run that is
          under ``min_accuracy``.'
        - '``crossfleet.lock`` has format 2 once it holds a Python app. Files of format
          1 are read as before.'
        - '``crossfleet_lab_packages`` adds packages, such as udev and apt, to an
          emulated board.'
        - '``report.html`` fits any number of apps and checks, also on a phone. It
          sums up each app''s checks and the last runs, and plots each model''s latency
          by release.'
        - '``report.json`` and ``report.html`` have when each board was last seen,
          its free disk and temperature, a Pi''s flags for under-voltage and throttling,
          and each service''s restarts. ``report.json`` is no longer indented.'
        - '``status`` writes ``metrics.prom`` for Prometheus''s textfile collector.
          That needs the Python library ``prometheus-client``, which is in ``requirements.txt``.
          Without it, ``status`` warns and does all else.'
      release_summary: Builds that see only their inputs, apps in Python, Rust and
        Go, a registry for a team, boards that pull their releases, and an edit loop.
        Read the porting guide and the security fixes before you upgrade.
      security_fixes:
        - A password or a token in an app's ``git`` URL is no longer kept in ``out/checkouts``.
          The next run deletes the app's old checkout. Replace the token if others
          could read that folder, or a copy of it such as a CI artifact.
        - An unsigned shared store on plain HTTP, and a compile farm, let anyone on
          the network change what was built.
        - Apps' packages and sysroots had none of Debian's security updates, and the
          carried C and C++ libraries had no fixes at all. Run ``site`` once with
          ``-e crossfleet_update_packages=true``, commit the lock file, and then run
          ``audit``.
        - 'Earlier releases could ship private files to every board: all of a project
          with ``build: none``, a folder that a program named, even the one above
          the project, and the project''s files along with its own tests. To see what
          a build holds, run ``tar -tzf`` on each ``.tar.gz`` in ``out/builds`` and
          ``out/dist``, and look under ``project/``, ``bin/``, ``libexec/`` and ``files/``.
          If one holds a private file, deploy this release with ``crossfleet_keep_releases:
          1``, which removes the earlier releases from the boards. Then delete those
          builds from the output folder, the app''s entries ``APP_app-*`` from the
          cache''s ``store`` and from a shared store, and the cache''s ``work``. Replace
          each key, password and token that was shipped. If a vault''s password was,
          replace all that its vaults hold.'
        - Secrets in distributions. Checks and arguments are in the manifests, and
          options can be in the programs and their debug symbols. Search with ``grep
          -rlF SECRET out/dist out/builds``, and the archives with ``find out/dist
          out/builds -name '*.tar.gz' -exec zgrep -laF SECRET {} +``. Delete each
          ``out/builds/APP-TARGET/RELEASE`` that is found, and ``out/dist/APP-*``,
          and build again. Delete the copies that CI and other controllers keep too.
        - Secrets in results, reports and logs. What a board printed of an encrypted
          template, of an encrypted file or of an encoded secret is in ``out/results``,
          ``out/logs``, ``report.html``, ``report.json`` and ``junit.xml``, and in
          the run's console output. A search misses the encoded ones, so delete them
          all, along with the job logs and artifacts of CI or AWX and Ansible's ``log_path``.
        - Secrets in stores. On each builder, delete ``store/APP_app-*``, ``logs/APP_app-*``,
          ``work`` and ``ccache`` in ``~/.cache/crossfleet``. If ``crossfleet_shared_store_own``
          was true, delete the files ``APP_app-*`` in the shared store too.
        - Secrets in temporary folders. A killed run left every board's settings and
          hooks, decrypted, in ``~/.ansible/tmp/ansible-local-*/crossfleet``, or below
          ``local_tmp`` if you have set that. Delete those folders while no run is
          going, and check your backups for them.
        - Secrets on boards. ``grep -rlaF SECRET ~/crossfleet ~/.config/systemd/user``
          finds them. Only ``settings/`` and the service's unit should hold one. Deploy
          a new build with ``-e crossfleet_keep_releases=1``, which removes the earlier
          releases with their manifests and settings, and then look in ``~/crossfleet/APP/rescued``.
          If a service has printed a secret, run ``sudo journalctl --rotate`` and
          then ``sudo journalctl --vacuum-time=1s``.
        - Tokens in URLs. The password of one of an app's ``repositories`` is in ``apt/*/sources.list``
          in each builder's cache, so delete those files. A token in the query of
          a source's ``url`` is in the bills of materials, ``*.cdx.json``. Replace
          both.
        - What came from a vault is now hidden as a variable, a template or a file,
          and also as base64, hex, JSON or part of a URL. A run's temporary files
          are encrypted, and only the login can read a service's unit. Earlier releases
          could leave a secret in each of the places below. **Replace every secret
          that you find there, and every one that was ever in an app's** ``options``,
          ``checks`` **or** ``service.arguments``. Deleting a copy does not help if
          someone has read it.
    fragments:
      - 0-release.yml
      - as-a-pi.yml
      - dev.yml
      - exact-builds.yml
      - lab.yml
      - languages.yml
      - models.yml
      - modules.yml
      - moved-files.yml
      - orders.yml
      - packed-again.yml
      - products.yml
      - pulling.yml
      - runtimes.yml
      - safe-fleet.yml
      - security-updates.yml
      - team.yml
      - watching.yml
    modules:
      - description: Learn what an Arm board is, and which releases are live on it
        name: board_facts
        namespace: ''
      - description: Cross\-build apps and stacks, and pack them for Arm boards
        name: distribution
        namespace: ''
      - description: Deploy, check, roll back or remove the releases on an Arm board
        name: release
        namespace: ''
    release_date: '2027-01-02'
