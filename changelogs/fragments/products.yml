---
major_changes:
  - An app may have several ``services``, each with its ``program``. A service may have a ``schedule`` or ``capabilities``.
  - An app may have only data, and ``uses`` ties an app to others, so that they are checked, restarted and taken back as one.
  - An app's ``system`` sets files, groups, packages and lines of ``config.txt`` as root, and the playbook ``reboot`` restarts boards in waves.
minor_changes:
  - A model can be checked in any app that its ``stacks`` names.
  - The playbooks ``logs`` and ``service`` take one service's name in ``crossfleet_service``.
  - "``crossfleet_lab_packages`` adds packages, such as udev and apt, to an emulated board."
  - A project that installs a udev rule or the like is told the line of ``system`` to add.
  - A run that locks Debian's packages no longer has apt make its cache again at each step.
breaking_changes:
  - >-
    A plain ``rollback`` returns a board to the set of releases that it ran before. So an app that has not changed in the last deploy stays,
    and one that the last deploy added is left with no release live. To take back only some apps, name them in ``crossfleet_stacks``.
  - A service's ``settings`` cannot have ``AmbientCapabilities`` or ``OnCalendar``, which had no effect. Use ``capabilities`` or ``schedule``.
bugfixes:
  - The services of all apps that change are stopped before any switch, so that no old one runs beside a new one.
  - "A service with ``Restart: always`` that ends with exit code 0 no longer fails the deploy."
  - A release that has had several versions answers to each of them on the board.
  - An emulated board may have an underscore in its name.
