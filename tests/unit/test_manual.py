"""The manual's examples pass the real schema, and its commands name real playbooks and variables."""

import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import repositories, values
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import GROUP_OF
from support.playbooks import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
YAML = re.compile(r"^```yaml\n(.*?)^```|\.yml <<'END'\n(.*?)^END$", re.DOTALL | re.MULTILINE)
INVENTORIES = [*ROOT.glob("inventories/*/*.yml"), ROOT / "examples/starter/hosts.yml"]


def settings(value):
    """Each crossfleet variable in an inventory, a file of variables or a play."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []:
        if str(key).startswith("crossfleet_"):
            yield key, item
        else:
            yield from settings(item)


def examples(path):
    texts = (
        ["".join(groups) for groups in YAML.findall(path.read_text())] if path.suffix == ".md" else [path.read_text()]
    )
    return [setting for text in texts for setting in settings(yaml.safe_load(text))]


@pytest.mark.parametrize("path", [*PAGES, *INVENTORIES], ids=lambda path: str(path.relative_to(ROOT)))
def test_every_example_passes_the_schema(path, monkeypatch, tmp_path):
    key = tmp_path / "key"
    key.write_text("-----BEGIN PGP PUBLIC KEY BLOCK-----")
    monkeypatch.setattr(repositories, "existing_file", lambda *_: key)
    monkeypatch.setattr(values, "_existing", lambda typed, *_: Path(str(typed)))  # the files are the reader's
    monkeypatch.setattr(Path, "is_file", lambda _: True)
    for name, value in examples(path):
        GROUP_OF[name].read({name: value})


def test_every_page_is_on_the_front_page_and_in_the_sites_menu():
    front, menu = ((ROOT / name).read_text() for name in ("docs/index.md", "zensical.toml"))
    names = [page.name for page in ROOT.glob("docs/*.md") if page.name != "index.md"]
    assert [name for name in names if f"({name})" not in front or f'"{name}"' not in menu] == []


def test_there_are_examples():
    assert sum(len(examples(page)) for page in PAGES) > 30


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_names_what_exists(page):
    text = page.read_text()
    for name in re.findall(r"ansible-playbook (?:crossfleet\.arm\.|playbooks/)([a-z_]+)", text):
        assert (ROOT / f"playbooks/{name}.yml").exists(), name
    assert set(re.findall(r"-e '?\{?\"?(crossfleet_\w+)", text)) <= set(GROUP_OF)
    targets = set(re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text()))
    targets |= {f"test-{path.name.replace('_', '-')}" for path in ROOT.glob("molecule/*")}
    assert set(re.findall(r"(?:\$ |`)make ([a-z0-9-]+)", text)) - {"install"} <= targets
