---
breaking_changes:
  - >-
    An app's ``checks`` and ``service.arguments`` now travel with each board's settings, and are no longer in its distribution.
    A play that only deploys such an app must define it: give that play the same ``crossfleet_apps`` as the build has.
    A build that ``crossfleet_release`` names gets the inventory's present checks. If an older build cannot pass a newer check,
    give its boards their own ``checks``. The first deploy after the upgrade runs the hooks, and restarts the service, of an app
    that has checks or a secret in its settings.
  - >-
    A value from a vault in an app's ``options``, in ``crossfleet_options`` or in a library's ``steps`` or ``settings`` is refused.
    Move a secret to ``config`` or
    ``service.environment``, and have the program read it when it runs. Move a value that is no secret out of the vault.
  - >-
    ``site`` and ``deploy`` refuse a board that is ahead, which runs a newer build than the latest in an output folder that
    lacks that build. Update the project and build it. To go back on purpose, name the older build in ``crossfleet_release``.
  - >-
    ``build``, ``sdk`` and ``gather`` fail if they could make nothing for a board, such as one that is off and has never been
    seen. Set ``crossfleet_target`` for that board, or leave it out with ``--limit``.
  - >-
    ``releases`` fails, after its list, if a board did not answer. Leave that board out with ``--limit``.
  - >-
    ``lab_up``, ``lab_reboot`` and ``lab_power_cut`` fail if no board of the run is in the group ``emulated``.
    Call them only with an inventory that has one.
  - >-
    ``site`` and ``deploy`` refuse a board whose ``~/crossfleet`` is read-only, even if it seems up to date.
    Remount the card, or check such a board with ``status``.
  - >-
    A deploy runs a new or changed ``crossfleet_health_check`` on the live release, and fails the board if it fails.
    The first deploy after the upgrade runs it once. It must work with an empty ``$CROSSFLEET_PREVIOUS``.
  - >-
    The playbook ``report`` counts a board as ``not_reached`` if its pass is older than a build in ``dist/`` that it does not run.
    Deploy to that board, or leave it out with ``--limit``.
  - >-
    Files that were added or changed in a release or its config now stay on the board, in ``~/crossfleet/STACK/rescued``.
    If an app writes in its release, have it write in ``$CROSSFLEET_DATA``, or empty that folder from time to time.
    ``status`` shows its size.
  - >-
    ``bootstrap`` asks before it trusts a new host key, and refuses one if it has no terminal. In a script, set
    ``crossfleet_bootstrap_fingerprint``, or add ``--ssh-extra-args '-o StrictHostKeyChecking=accept-new'``.
  - >-
    No password is sent to a shared store or a source over plain HTTP, beyond loopback. Serve it over https or through an SSH tunnel,
    and replace a password that has travelled in the clear.
  - >-
    A model that no stack of the run can take stops the run. If the model is for other runs, name their stacks in its ``stacks``.
  - >-
    If a login's home has a path of over 57 bytes plus the length of the app's name,
    an app that finds files by its prefix or by ``/proc/self/exe`` fails the check
    ``loads``, since it would not find them. Use a login with a shorter home.
security_fixes:
  - >-
    What came from a vault is now hidden as a variable, a template or a file, and also as base64, hex, JSON or part of a URL.
    A run's temporary files are encrypted, and only the login can read a service's unit. Earlier releases could leave a secret
    in each of the places below. **Replace every secret that you find there, and every one that was ever in an app's**
    ``options``, ``checks`` **or** ``service.arguments``. Deleting a copy does not help if someone has read it.
  - >-
    Secrets in distributions. Checks and arguments are in the manifests, and options can be in the programs and their debug symbols.
    Search with ``grep -rlF SECRET out/dist out/builds``, and the archives with
    ``find out/dist out/builds -name '*.tar.gz' -exec zgrep -laF SECRET {} +``. Delete each ``out/builds/APP-TARGET/RELEASE`` that
    is found, and ``out/dist/APP-*``, and build again. Delete the copies that CI and other controllers keep too.
  - >-
    Secrets in stores. On each builder, delete ``store/APP_app-*``, ``logs/APP_app-*``, ``work`` and ``ccache`` in
    ``~/.cache/crossfleet``. If ``crossfleet_shared_store_own`` was true, delete the files ``APP_app-*`` in the shared store too.
  - >-
    Secrets on boards. ``grep -rlaF SECRET ~/crossfleet ~/.config/systemd/user`` finds them. Only ``settings/`` and the service's unit
    should hold one. Deploy a new build with ``-e crossfleet_keep_releases=1``, which removes the earlier releases with their manifests
    and settings, and then look in ``~/crossfleet/APP/rescued``. If a service has printed a secret, run
    ``sudo journalctl --rotate`` and then ``sudo journalctl --vacuum-time=1s``.
  - >-
    Secrets in results, reports and logs. What a board printed of an encrypted template, of an encrypted file or of an encoded secret
    is in ``out/results``, ``out/logs``, ``report.html``, ``report.json`` and ``junit.xml``, and in the run's console output.
    A search misses the encoded ones, so delete them all, along with the job logs and artifacts of CI or AWX and Ansible's ``log_path``.
  - >-
    Secrets in temporary folders. A killed run left every board's settings and hooks, decrypted, in
    ``~/.ansible/tmp/ansible-local-*/crossfleet``, or below ``local_tmp`` if you have set that. Delete those folders while no run is going,
    and check your backups for them.
  - >-
    Tokens in URLs. The password of one of an app's ``repositories`` is in ``apt/*/sources.list`` in each builder's cache, so delete
    those files. A token in the query of a source's ``url`` is in the bills of materials, ``*.cdx.json``. Replace both.
bugfixes:
  - A repair, pruning and ``remove`` no longer delete what an app or a person wrote in a release or its config.
  - A file that was added to a release no longer stops a deploy, even if the login cannot read it, and no longer stops a rollback.
  - Going back needs no free space on the card, also for an app with config, hooks or a service.
  - A deploy mends the damage that ``status`` or ``verify`` has found, and restarts a service whose files it has put back.
  - A dataset that the card has damaged is sent again.
  - A board that is off gets a build for the target that it last had.
  - A ``rollback`` that names a build of one stack no longer takes back the other stacks of the boards that lack that stack.
