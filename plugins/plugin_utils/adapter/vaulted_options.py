"""Refusing a build's options that come from a vault. They would be readable in the distribution and the store."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping

from ansible.errors import AnsibleError
from ansible.module_utils.common.validation import check_type_dict
from ansible.template import Templar, trust_as_template

from ...module_utils.errors import CrossfleetError
from ..output.secrets import secrets_in
from .vault import VaultReads, native, needs_a_vault

Keys = tuple[object, ...]

# Where options lie within each variable. None stands for every key.
_PLACES: list[Keys] = [
    ("crossfleet_apps", None, "options", None),
    ("crossfleet_options", None, None),
    ("crossfleet_libraries", None, "steps"),
    ("crossfleet_libraries", None, "settings"),
]


def refuse_vaulted_options(templar: Templar, hosts: Iterable[str]) -> None:
    """Raise for a vaulted option in the variables of these hosts, of the play, or of the role `builder`."""
    roots: list[Keys] = [(), ("builder_variables",), *(("hostvars", host) for host in dict.fromkeys(hosts))]
    for root in roots:
        for variable, *below in _PLACES:
            start = (*root, variable)
            try:
                value = native(templar.evaluate_expression(_expression(start), local_variables={"_keys": list(start)}))
            except AnsibleError:
                continue  # it is not set here, or needs a board's own variables
            for keys in _vaulted(templar, start, value, tuple(below)):
                raise CrossfleetError(
                    f"{'.'.join(map(str, (variable, *keys)))} comes from a vault, and an option would be readable "
                    "in the distribution and the store. Give a secret to the program in `config` or "
                    "`service.environment`. If it is no secret, move it out of the vault."
                )


def _vaulted(templar: Templar, start: Keys, value: object, pattern: Keys) -> Iterator[Keys]:
    """The keys of the options, within a variable's value, that come from a vault."""
    if not isinstance(value, str):
        for keys in dict(_matching(value, pattern)):
            if needs_a_vault(templar, _expression(start + keys), _keys=[*start, *keys]):
                yield keys
    elif needs_a_vault(templar, _expression(start), _keys=list(start)):
        # JSON is one text with one source, so only the values can tell which of its parts is the secret.
        secrets = VaultReads(templar.available_variables).secrets()
        with contextlib.suppress(TypeError):  # the schema refuses what is no mapping
            options = _matching(check_type_dict(value), pattern)
            yield from (keys for keys, option in options if secrets_in(str(option), secrets))


def _expression(keys: Keys) -> str:
    """The first key is a variable's name of ours. The others are a user's, and so are passed as values."""
    subscripts = "".join(f"[_keys[{place}]]" for place in range(1, len(keys)))
    expression: str = trust_as_template(f"{keys[0]}{subscripts}")
    return expression


def _matching(value: object, pattern: Keys) -> Iterator[tuple[Keys, object]]:
    if not pattern:
        yield (), value
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if pattern[0] in (None, key):
                yield from (((key, *rest), found) for rest, found in _matching(item, pattern[1:]))
