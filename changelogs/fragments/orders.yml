---
major_changes:
  - >-
    A board carries out a deploy by itself, from an order. It finishes or goes back even if the run is stopped or the connection
    is lost, unless the controller is to judge one of its checks. The playbook ``undo`` takes such a deploy back.
  - >-
    Several stacks or apps switch as one, and after a power cut they go back as one. ``crossfleet_before_activate`` now runs for
    all of them before any moves.
minor_changes:
  - A deploy with plain checks and config takes three SSH commands, and ``--check`` prints its order.
  - Settings, datasets, a project's tests and a benchmark's runtimes resume after a cut, as releases do.
  - A board's login shell may be fish or tcsh.
bugfixes:
  - A board that runs Dropbear is served. Some commands were longer than the 9,000 bytes that it takes.
