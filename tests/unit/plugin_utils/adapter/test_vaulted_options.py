import json

import pytest
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultLib, VaultSecret, VaultSecretsContext
from ansible.template import Templar
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.plugin_utils.adapter.vaulted_options import refuse_vaulted_options

PASSWORDS = [("default", VaultSecret(b"password"))]


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Refuse or pass variables that are given as YAML, beside a few from vaults."""
    vault, loader = VaultLib(PASSWORDS), DataLoader()
    loader.set_vault_secrets(PASSWORDS)
    loader.set_basedir(str(tmp_path))
    monkeypatch.setattr(VaultSecretsContext, "_current", VaultSecretsContext(PASSWORDS))
    (tmp_path / "vault.yml").write_bytes(vault.encrypt("token: Release\npin: 7\nkeys: {a: [x]}"))
    (tmp_path / "key").write_bytes(vault.encrypt("a key"))
    (tmp_path / "public").write_text("no secret")
    inline = f"inline: !vault {json.dumps(vault.encrypt('text').decode())}\n"

    def check(text, **facts):
        (tmp_path / "plain.yml").write_text(inline + text)
        files = [loader.load_from_file(name, trusted_as_template=True) for name in ("vault.yml", "plain.yml")]
        refuse_vaulted_options(Templar(loader, files[0] | files[1] | facts), [])

    return check


def app(value):
    return f'crossfleet_apps: {{cam: {{config: {{a: "{{{{ token }}}}"}}, options: {{A: 1, KEY: "{value}"}}}}}}'


@pytest.mark.parametrize(
    "value",
    [
        "{{ token }}",
        "{{ pin + 1 }}",
        "{{ keys.a }}",
        "Bearer {{ inline | hash('sha1') }}",
        "{{ token | default('none') }}",
        "{{ lookup('vars', 'token') | reverse }}",
        "{{ lookup('file', 'key') }}",
        "{{ lookup('file', 'key', errors='ignore') }}",
    ],
)
def test_an_option_from_a_vault_is_refused_however_it_is_spelled(check, value):
    with pytest.raises(CrossfleetError, match=r"crossfleet_apps\.cam\.options\.KEY comes from a vault"):
        check(app(value))


@pytest.mark.parametrize("value", ["Release", "{{ 'Rel' ~ 'ease' }}", "{{ lookup('file', 'public') }}", "{{ now() }}"])
def test_an_option_that_only_reads_like_a_secret_is_taken(check, value):
    check(app(value))


def test_a_secret_elsewhere_in_apps_that_are_combined_is_taken(check):
    check(
        'base: {cam: {config: {a: "{{ token }} {{ inline }}"}, options: {A: 1}}}\n'
        "crossfleet_apps: \"{{ base | combine({'cam': {'options': {'B': 2}}}, recursive=true) }}\""
    )


def test_a_librarys_option_is_refused_too(check):
    with pytest.raises(CrossfleetError, match=r"crossfleet_options\.tflite\.flags comes"):
        check('crossfleet_options: {tflite: {flags: ["-DKEY={{ inline }}"]}}')


@pytest.mark.parametrize("computed", ["https://me:Release@example.org", ["-DKEY=UmVsZWFzZQ=="]])
def test_a_secret_that_a_task_has_computed_with_is_refused(check, computed):
    with pytest.raises(CrossfleetError, match=r"options\.KEY comes from a vault"):
        check(app("{{ fact }}"), fact=computed)


def test_what_ansible_has_set_is_taken_though_it_reads_like_a_secret(check):
    check(app("{{ fact }} {{ playbook_dir }}"), fact="plain", playbook_dir="/Release", unused="Release")


@pytest.mark.parametrize(
    "text",
    [
        'crossfleet_libraries: {k: {steps: [{make: {options: {KEY: "{{ token }}"}}}]}}',
        'crossfleet_libraries: {k: {settings: {key: "{{ token }}"}}}',
        'mine: {cam: {options: {KEY: "{{ token }}"}}}\ncrossfleet_apps: "{{ mine | to_json }}"',
    ],
)
def test_a_secret_in_a_recipe_or_in_apps_given_as_json_is_refused(check, text):
    with pytest.raises(CrossfleetError, match="comes from a vault"):
        check(text)


def test_apps_given_as_json_may_have_a_secret_in_their_config(check):
    check('mine: {cam: {config: {a: "{{ token }}"}, options: {A: 1}}}\ncrossfleet_apps: "{{ mine | to_json }}"')
