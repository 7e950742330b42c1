import signal
import time
from types import SimpleNamespace

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.display import AnsibleDisplay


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
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    display.end_only_between_messages()
    with pytest.raises(KeyboardInterrupt):
        talk()
    signal.signal(signal.SIGINT, earlier)
    assert sent == ["whole"]
