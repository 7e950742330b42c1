import itertools
import os
import subprocess

from ansible_collections.crossfleet.arm.plugins.module_utils.builder import slots

# Each waits until three have run together, so too few slots would hang, and too many show in the log.
WORK = 'echo 1 >>log; until [ "$(grep -c ^1 log)" -ge 3 ]; do sleep 0.01; done; sleep 0.05; echo -1 >>log; exit 7'


def test_as_many_run_at_once_as_there_are_slots(tmp_path):
    slots.prepare(tmp_path)
    command, env = [slots.launcher(tmp_path), "sh", "-c", WORK], os.environ | {"JOBS": "3"}
    compilers = [subprocess.Popen(command, cwd=tmp_path, env=env) for _ in range(12)]
    assert [each.wait(120) for each in compilers] == [7] * 12
    assert max(itertools.accumulate(map(int, (tmp_path / "log").read_text().split()))) == 3
