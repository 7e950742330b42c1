"""What one preprocessed statement at namespace scope declares. This reads tokens and does not parse."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .cxx_names import is_name

_TOKEN = re.compile(r"\w+|::|->|\S")
_TYPE_WORDS = frozenset(("class", "struct", "union", "enum"))
_NOT_FUNCTIONS = frozenset(("asm", "__asm", "__asm__", "__typeof", "__typeof__", "__decltype", "requires", "explicit"))
_QUALIFIERS = frozenset(("const", "volatile", "struct", "class", "enum", "typename", "::", "(", ","))


@dataclass
class Statement:
    # Each name, with its parameters if it is a function's.
    names: dict[str, str] = field(default_factory=dict)
    owner: tuple[str, ...] = ()  # `a::B` in `void a::B::f()`
    is_type: bool = False
    is_static: bool = False
    is_constant: bool = False


def read_statement(text: str) -> Statement:
    """`text` ends with the statement's `;`, or with the `{` of its body."""
    tokens = _TOKEN.findall(text)
    statement = Statement()
    in_value = False
    index = 0
    while index < len(tokens):
        token = tokens[index]
        before = tokens[index - 1] if index else ""
        named = is_name(before) and before not in _NOT_FUNCTIONS and not in_value
        end = _closing(tokens, index) if token in "([" or (token == "<" and before.isidentifier()) else index
        if token in ("operator", "->", "static_assert"):
            break
        if token == "(" and tokens[index + 1 : index + 2] in (["*"], ["&"]) and not in_value:  # void (*name)(int)
            statement.names.update(dict.fromkeys(filter(is_name, tokens[index:end][:4]), ""))
        elif named and (token in "(=,[{:;" or token == "final"):
            owner = _owner(tokens, index - 1)
            if owner:
                statement.owner = owner
            elif index > 1:
                statement.names[before] = _parameters(tokens[index : end + 1]) if token == "(" else ""
        if token == ":":
            break
        if token in ("=", ","):
            in_value = token == "="
        elif not statement.names:
            _read_specifier(token, statement)
        index = end + 1
    if any(statement.names.values()):
        statement.is_type = "typedef" in tokens
    return statement


def _read_specifier(token: str, statement: Statement) -> None:
    if token in _TYPE_WORDS or token in ("typedef", "using", "namespace"):
        statement.is_type = True
    elif token == "static":
        statement.is_static = True
    elif token in ("const", "constexpr", "&"):
        statement.is_constant = True
    elif token == "*":
        statement.is_constant = False


def _closing(tokens: list[str], start: int) -> int:
    """Where the bracket at `start` closes. A `<` that never does is a less-than sign."""
    opener = tokens[start]
    closer = {"(": ")", "[": "]", "<": ">"}[opener]
    depth = 0
    for index in range(start, len(tokens)):
        if tokens[index] == opener:
            depth += 1
        elif tokens[index] == closer:
            depth -= 1
        if not depth:
            return index
    return start


def _owner(tokens: list[str], index: int) -> tuple[str, ...]:
    """The names that qualify the one at `index`."""
    owner: list[str] = []
    while index >= 2 and tokens[index - 1] in ("::", "~"):
        index -= 1 if tokens[index - 1] == "~" else 2
        owner.insert(0, tokens[index])
    return tuple(owner)


def _parameters(tokens: list[str]) -> str:
    """A parameter list without its names and defaults, which differ between the declarations of one function."""
    kept = []
    in_default = False
    depth = 0
    for before, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""]):
        if token in "(<{":
            depth += 1
        elif token in ")>}":
            depth -= 1
        if token == "=":
            in_default = True
        elif not depth or (token == "," and depth == 1):
            in_default = False
        is_parameter_name = is_name(token) and following in ",)=[" and before not in _QUALIFIERS
        if not in_default and not is_parameter_name:
            kept.append(token)
    return " ".join(kept)
