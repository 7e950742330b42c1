---
# For AWX: ansible-builder build --tag crossfleet. Linted, but not built or run.
# It is only the controller. Name a Debian or Ubuntu host in the group `builders`; the lab cannot run in it.
version: 3

images:
  base_image:
    name: docker.io/redhat/ubi9:latest  # ansible-builder supports only images that have dnf

dependencies:
  ansible_core:
    package_pip: ansible-core>=2.19
  ansible_runner:
    package_pip: ansible-runner
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  system:
    - binutils
    - git-core
    - openssh-clients
  galaxy:
    collections:
      - name: crossfleet-arm.tar.gz
        type: file

additional_build_files:
  # `ansible-galaxy collection build` makes it.
  - src: crossfleet-arm-*.tar.gz
    dest: collection

additional_build_steps:
  prepend_galaxy:
    - COPY _build/collection/crossfleet-arm-*.tar.gz /build/crossfleet-arm.tar.gz
