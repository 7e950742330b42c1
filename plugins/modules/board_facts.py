#!/usr/bin/python
# Copyright: The crossfleet developers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The documentation of the module `board_facts`. The action plugin of the same name does its work."""

from __future__ import annotations

DOCUMENTATION = r"""
module: board_facts
short_description: Learn what an Arm board is, and which releases are live on it
version_added: 2.0.0
author: The crossfleet developers (!UNKNOWN)
description:
  - Asks the board with one SSH command, and sets C(ansible_facts.crossfleet).
  - The board needs neither Python nor root, so run the play with C(gather_facts) off.
options:
  name:
    description:
      - The apps or stacks to describe in RV(ansible_facts.crossfleet.stacks).
      - By default, those in C(crossfleet_stacks), or else all of C(crossfleet_apps).
    type: list
    elements: str
  gather_subset:
    description:
      - With V(target), a board that has C(crossfleet_target) is not asked, and that target is its only fact.
        The target of any other board is noted in the output folder.
    type: str
    choices: [all, target]
    default: all
  fail_on_error:
    description:
      - Whether the task fails for a board that is down, or on which no release can run.
      - If V(false), such a board gets the fact RV(ansible_facts.crossfleet.error). One that is down keeps the target
        that the output folder has noted for it.
    type: bool
    default: true
attributes:
  action:
    description: Runs on the controller, and sends only shell commands.
    support: full
  check_mode:
    description: Can run in check mode, since it changes nothing on the board.
    support: full
  diff_mode:
    description: Has no changes to show in diff mode.
    support: N/A
  facts:
    description: Sets facts of the host.
    support: full
seealso:
  - module: crossfleet.arm.distribution
  - module: crossfleet.arm.release
"""

EXAMPLES = r"""
- name: Learn what the board is
  crossfleet.arm.board_facts:

- name: Group the boards by their targets
  ansible.builtin.group_by:
    key: "{{ ansible_facts.crossfleet.target }}"

- name: Look at one app
  crossfleet.arm.board_facts:
    name: camera

- name: Require its service to run
  ansible.builtin.assert:
    that: ansible_facts.crossfleet.stacks.camera.service == 'running'
"""

RETURN = r"""
ansible_facts:
  description: The facts that the host gets.
  returned: success
  type: complex
  contains:
    crossfleet:
      description: All that the board has said. With RV(ansible_facts.crossfleet.error), only its target is known.
      type: complex
      contains:
        model:
          description: The board's own name for its hardware. It is empty if the board has none.
          type: str
          sample: Raspberry Pi 4 Model B Rev 1.4
        target:
          description: The target that its stacks are built for. It is C(crossfleet_target), if that is set.
          type: str
          sample: arm64
        machine:
          description: The architecture of its programs, which may differ from the kernel's.
          type: str
          sample: aarch64
        bits:
          description: The word size of its programs.
          type: int
          sample: 64
        cpu_features:
          description: The features that all its cores have.
          type: list
          elements: str
          sample: [asimd, crc32, fp, neon]
        kernel:
          description: The kernel's release.
          type: str
          sample: 6.6.31+rpt-rpi-v8
        memory_mb:
          description: Its memory.
          type: int
          sample: 3792
        free_disk_mb:
          description: The space for releases in the login's home.
          type: int
          sample: 21504
        live_stacks:
          description: Every app and stack that has a live release, whether O(name) has it or not.
          type: list
          elements: str
          sample: [camera]
        stacks:
          description:
            - For each app or stack in O(name), its live C(release), the C(version) of that, the C(previous) release,
              the state of its C(service), and that of each of its C(services) by name. Each is empty if there is none.
          type: dict
          sample: {camera: {release: 3f9a1c07d2b84e65, version: v2, previous: a81b66e04c7d9f12, service: running}}
        error:
          description: Why the board cannot be deployed to.
          returned: if O(fail_on_error=false), and the board is down or is refused
          type: str
"""
