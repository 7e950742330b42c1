#!/usr/bin/python
# Copyright: The crossfleet developers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The documentation of the module `distribution`. The action plugin of the same name does its work."""

from __future__ import annotations

DOCUMENTATION = r"""
module: distribution
short_description: Cross-build apps and stacks, and pack them for Arm boards
version_added: 2.0.0
author: The crossfleet developers (!UNKNOWN)
description:
  - Builds each app or stack for each target, and writes its archive, manifest and bill of materials to C(dist) in the
    output folder, on the controller. What is up to date is not built again.
  - It builds on the host that the task runs on, which must have Debian or Ubuntu. In a play over boards, add
    C(delegate_to). The boards then take turns, and each build is made once.
  - The apps come from C(crossfleet_apps). Every other C(crossfleet_*) variable of a build holds too. One that the play
    or the task sets comes first, then the builder's own, and then that of the play's host.
options:
  name:
    description: The apps or stacks to build. By default, those in C(crossfleet_stacks), or else all the apps.
    type: list
    elements: str
  target:
    description:
      - The targets to build for, such as V(armhf) or V(arm64).
      - By default, C(crossfleet_target), or else the target that M(crossfleet.arm.board_facts) found for the host.
    type: list
    elements: str
  boards:
    description:
      - In place of O(name) and O(target), the boards to build for, with C(run_once).
        M(crossfleet.arm.board_facts) must have run on each.
      - A board whose target is not known gets nothing, and M(crossfleet.arm.release) then fails for it.
    type: list
    elements: str
  output_dir:
    description: The output folder, on the controller. By default, C(crossfleet_output_dir).
    type: path
attributes:
  action:
    description: Plans on the controller, and has the builder carry out each step.
    support: full
  check_mode:
    description: Says what it would install, build and pack. Apps that are in git are still fetched.
    support: full
  diff_mode:
    description: Lists the distributions that are new.
    support: full
notes:
  - If the builder lacks Debian packages, the module installs them when it runs as root. Otherwise it fails with the
    command that installs them.
  - Only the playbooks and the role C(crossfleet.arm.app) use sudo on the builder, and start the compile farm.
seealso:
  - module: crossfleet.arm.board_facts
  - module: crossfleet.arm.release
"""

EXAMPLES = r"""
- name: Build all that this board needs, after board_facts
  crossfleet.arm.distribution:
  delegate_to: localhost

- name: Build for the whole play at once, which is quicker for many boards
  crossfleet.arm.distribution:
    boards: "{{ ansible_play_batch }}"
  delegate_to: localhost
  run_once: true

- name: Build one app for two targets, in a play on the builder
  crossfleet.arm.distribution:
    name: camera
    target: [armhf, arm64]
  vars:
    crossfleet_apps:
      camera: {path: src/camera, stack: tflite}
  register: built
"""

RETURN = r"""
distributions:
  description: One for each app or stack and each target.
  returned: success
  type: list
  elements: dict
  contains:
    name:
      description: The app or stack.
      type: str
      sample: camera
    target:
      description: What it is built for.
      type: str
      sample: arm64
    release:
      description: The hash of its files and checks. In check mode it is empty for one that is new.
      type: str
      sample: 3f9a1c07d2b84e65
    version:
      description: Its version, if it has one.
      type: str
      sample: v2
    is_new:
      description: Whether this task has packed it or, in check mode, would.
      type: bool
    archive:
      description: The path of its archive, on the controller.
      type: str
      sample: /home/me/site/out/dist/camera-arm64.tar.gz
    manifest:
      description: The path of its manifest.
      type: str
    sbom:
      description: The path of its bill of materials.
      type: str
"""
