import os
import signal
import subprocess
import threading
import time
from types import SimpleNamespace

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.display import AnsibleDisplay


@pytest.fixture(autouse=True)
def _ctrl_c_raises():
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_lets_a_message_finish():
    sent = []

    def send(text, color):
        signal.raise_signal(signal.SIGINT)
        time.sleep(0.05)
        sent.append(text)

    def talk():
        display.show("whole")
        time.sleep(30)

    display = AnsibleDisplay(SimpleNamespace(display=send))
    with pytest.raises(KeyboardInterrupt), display.ending_between_messages():
        talk()
    assert sent == ["whole"]


def test_ctrl_c_ends_a_wait_even_if_another_thread_gets_it():
    display = AnsibleDisplay(SimpleNamespace())
    with subprocess.Popen(["sleep", "30"]) as step:
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt), display.ending_between_messages():
            os.waitid(os.P_PID, step.pid, os.WEXITED | os.WNOWAIT)
        step.kill()
    assert step.returncode == -signal.SIGKILL
