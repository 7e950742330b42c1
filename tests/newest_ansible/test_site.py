"""A whole run on the ansible-core that is beside this Python. `make test-newest-ansible` makes that the newest."""

import json

from support import lab, playbooks


def test_hello_and_an_app_go_through_the_lab_with_no_warning(tmp_path):
    inventory = tmp_path / "hosts.json"
    lab.write_inventory(inventory, ["pi3"], crossfleet_cache_dir=lab.make_cache(tmp_path / "cache"))
    apps = {"shout": {"path": playbooks.ROOT / "molecule/apps/projects/shout", "stack": "hello", "checks": "shout"}}
    try:
        done = playbooks.run("site", inventory, cwd=tmp_path, crossfleet_stacks="hello,shout", crossfleet_apps=apps)
    finally:
        stopped = playbooks.run("lab_down", inventory, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert stopped.returncode == 0, stopped.stdout
    assert "WARNING" not in done.stdout
    assert json.loads((tmp_path / "out/report.json").read_text())["boards"]["pi3"]["status"] == "passed"
