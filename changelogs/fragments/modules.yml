---
breaking_changes:
  - >-
    ``--tags`` and ``--skip-tags`` with ``build`` or ``deploy`` now also select among the plays of an imported ``site``, with a warning.
    If your own playbook has a tag of either name for something else, rename it.
  - >-
    The roles ``device``, ``app`` and ``builder`` refuse a variable that looks like one of crossfleet's and is none, as the playbooks do.
    Correct its name or, if it is your own, give it another prefix.
minor_changes:
  - The modules ``board_facts``, ``distribution`` and ``release`` build and deploy from a playbook of your own, with check mode.
  - The playbook ``site`` has the tags ``build`` and ``deploy``. It refuses any other tag, in ``--skip-tags`` too.
  - With ``--check``, ``site`` and ``deploy`` list only what would change.
  - With ``--diff``, a deploy shows the config, settings and files that change, with secrets hidden.
  - The playbook ``doctor`` plans each build, and so finds an app with no build file, a git version that does not exist, and the like.
    It also finds an emulated board whose port is taken.
