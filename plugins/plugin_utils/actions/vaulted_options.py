"""Refusing a build's options that come from a vault. They would be readable in the distribution and the store."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ansible.errors import AnsibleError
from ansible.template import Templar, trust_as_template

from ...module_utils.errors import CrossfleetError
from .base import native
from .vault import needs_a_vault

Keys = tuple[object, ...]

# Where options lie within each variable. None stands for every key.
_PLACES: list[Keys] = [
    ("crossfleet_apps", None, "options", None),
    ("crossfleet_options", None, None),
]


def refuse_vaulted_options(templar: Templar, hosts: Iterable[str]) -> None:
    """In the variables of these hosts, of the play, and those that are given to the role `builder`."""
    roots: list[Keys] = [(), ("builder_variables",), *(("hostvars", host) for host in dict.fromkeys(hosts))]
    for root in roots:
        for variable, *below in _PLACES:
            start = (*root, variable)
            try:
                value = native(templar.evaluate_expression(_expression(start), local_variables={"_keys": list(start)}))
            except AnsibleError:
                continue  # it is not set here, or needs a board's own variables
            for keys in _matching(value, tuple(below)):
                if needs_a_vault(templar, _expression(start + keys), _keys=[*start, *keys]):
                    raise CrossfleetError(
                        f"{'.'.join(map(str, (variable, *keys)))} comes from a vault, and an option would be readable "
                        "in the distribution and the store. Give a secret to the program in `config` or "
                        "`service.environment`. If it is no secret, move it out of the vault."
                    )


def _expression(keys: Keys) -> str:
    """The first key is a variable's name of ours. The others are a user's, and so are passed as values."""
    subscripts = "".join(f"[_keys[{place}]]" for place in range(1, len(keys)))
    expression: str = trust_as_template(f"{keys[0]}{subscripts}")
    return expression


def _matching(value: object, pattern: Keys) -> Iterator[Keys]:
    if not pattern:
        yield ()
    elif isinstance(value, Mapping):
        for key, item in value.items():
            if pattern[0] in (None, key):
                yield from ((key, *rest) for rest in _matching(item, pattern[1:]))
