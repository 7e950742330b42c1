import subprocess
import sys

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.lab import memory, processes
from ansible_collections.crossfleet.arm.plugins.plugin_utils.lab.roots import Root
from ansible_collections.crossfleet.arm.plugins.plugin_utils.lab.vm import VirtualBoard


def test_a_machine_for_which_there_is_no_memory_is_not_started(tmp_path):
    root = Root(tmp_path, "bookworm", "armhf", [], {})
    board = VirtualBoard("vm", "pi", 2299, root, {}, {}, tmp_path, root, ["qemu"], memory_mb=1 << 30)
    with pytest.raises(CrossfleetError, match="vm needs 1073742848 MB of memory"):
        board._boot(print)


def test_a_running_machine_counts_with_all_that_it_may_yet_take(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "available_mb", lambda: 6000)
    with subprocess.Popen([sys.executable, "-c", "input('up')", "-m", "4096M", "-"], stdin=-1, stdout=-1) as qemu:
        qemu.stdout.read(2)
        monkeypatch.setattr(processes, "running_boards", lambda: [processes.Running(qemu.pid, tmp_path, 2299, "")])
        with pytest.raises(CrossfleetError, match=r"needs 2048 MB of memory, and this machine has [89]\d\d MB"):
            memory.require_free_memory("second", 1024)
    memory.require_free_memory("second", 1024)
