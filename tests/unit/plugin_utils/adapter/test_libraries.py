import importlib
import importlib.util

import pytest
from ansible.errors import AnsibleError
from ansible_collections.crossfleet.arm.plugins.plugin_utils import adapter


def test_a_missing_library_is_named_with_the_command_that_installs_it(monkeypatch):
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "elftools" else find_spec(name))
    with pytest.raises(AnsibleError, match=r"lacks the Python libraries elftools\. Run: .* pip install -r"):
        importlib.reload(adapter)
