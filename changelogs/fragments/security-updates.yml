---
minor_changes:
  - The playbook ``audit`` lists the live releases that carry a package for which Debian has a security update.
  - The bill of materials lists only what is shipped, by names that Trivy and Grype look up. A recipe's source may give ``purl`` and ``cpe``.
  - A download is tried again after the answer 429, and one that fails keeps the files that have arrived.
breaking_changes:
  - Every build now writes ``crossfleet.lock``, since the carried C and C++ libraries are locked too. Commit the file. An offline folder
    lacks those packages, so run ``gather`` again.
  - A shared store on plain HTTP is refused beyond loopback, unless ``crossfleet_shared_store_public_keys`` is set. Move it to https, or
    sign its entries. Then delete ``store`` in each builder's cache, if others could have changed what it took.
  - A compile farm's traffic goes through SSH from the controller. Give each builder a login by key, and let its sshd forward TCP.
    ``crossfleet_farm_addresses`` has no effect any more, and can be removed.
security_fixes:
  - Apps' packages and sysroots had none of Debian's security updates, and the carried C and C++ libraries had no fixes at all. Run
    ``site`` once with ``-e crossfleet_update_packages=true``, commit the lock file, and then run ``audit``.
  - An unsigned shared store on plain HTTP, and a compile farm, let anyone on the network change what was built.
