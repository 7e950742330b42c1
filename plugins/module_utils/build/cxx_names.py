"""Which names a C++ file adds to its translation unit, and which it mentions.

This reads tokens and does not parse, and it errs toward seeing too much. ctags was not used
because it misses a definition that follows a macro call with no semicolon, as tests are written.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""
      (?P<directive>^[ \t]*\#(?:\\\r?\n|/\*.*?\*/|[^\n])*)
    | //(?:\\\r?\n|[^\n])* | /\*.*?\*/
    | (?P<literal>(?:u8|[uUL])?(?:R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)" | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*')
        | \d[\w.']*)
    | (?P<token>[^\W\d]\w* | :: | -> | \S)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_KEYWORDS = frozenset(
    ["alignas", "alignof", "auto", "bool", "char", "class", "const", "constexpr", "decltype", "default", "delete", "double", "enum", "extern", "false", "final", "float", "inline", "int", "long", "namespace", "new", "noexcept", "nullptr", "override", "private", "protected", "public", "short", "signed", "sizeof", "static", "static_assert", "struct", "template", "throw", "true", "try", "typedef", "typename", "union", "unsigned", "using", "void", "volatile", "__attribute__", "__declspec"]
)
_ENDS_A_TYPE = frozenset("*&>,")
_FOLLOWS_A_NAME = frozenset("(=;{[,:")


@dataclass
class Names:
    defined: set[str] = field(default_factory=set)  # at namespace scope; members of classes are left out
    private: set[str] = field(default_factory=set)  # those of `defined` that no header can have declared
    mentioned: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    usings: set[str] = field(default_factory=set)  # using-directives and -declarations at namespace scope
    macros: set[str] = field(default_factory=set)
    includes: list[str] = field(default_factory=list)
    alone: str = ""  # why the file can share a batch with no other


def scan(text: str) -> Names:
    names = Names()
    tokens = []
    for match in _TOKEN.finditer(text):
        if match["directive"]:
            _read_directive(match["directive"], names)
        elif match["token"] or match["literal"]:
            tokens.append(match["token"] or '""')
    for before, token, after in zip([";", *tokens], tokens, [*tokens[1:], ";"]):
        if _is_name(token) and before not in (".", "->"):
            names.mentioned.add(token)
            if after in ("(", "<"):
                names.called.add(token)
    _read_declarations(tokens, names)
    return names


def _is_name(token: str) -> bool:
    return token.isidentifier() and token not in _KEYWORDS


def _read_directive(line: str, names: Names) -> None:
    verb, *words = re.findall(r"\w+", line) or [""]
    if verb == "include":
        names.includes += re.findall(r'[<"]([^>"]+)[>"]', line)[:1]
        if names.macros:
            names.alone = "it sets a macro before an #include"
    elif verb in ("define", "undef"):
        names.macros.update(words[:1])
        names.mentioned.update(words[1:])
    elif verb == "pragma" and not re.search(r"\b(diagnostic|warning|message|once)\b", line):
        names.alone = "it has a #pragma that may outlast it"


def _read_declarations(tokens: list[str], names: Names) -> None:
    """Cut what stands at namespace scope into statements, with all that is in brackets left out."""
    namespaces: list[str] = []
    statement: list[str] = []
    depth = 0
    for index, token in enumerate(tokens):
        if depth:
            depth += (token in "({[") - (token in ")}]")
            if "enum" in statement and not {"class", "struct"} & set(statement) and _is_name(token):
                names.defined.add(token)
                names.private.add(token)
            if not depth and token == "}":
                _read_statement(statement, namespaces, names)
                statement = ["}"]
            elif not depth:
                statement.append(token)
        elif token == "{" and ("namespace" in statement or statement[-2:] == ["extern", '""']):
            opens = statement[statement.index("namespace") + 1 :] if "namespace" in statement else ["extern"]
            _read_statement(statement[: -len(opens) - 1], namespaces, names)
            namespaces.append("".join(opens))
            statement = []
        elif token == "}" and namespaces:
            _read_statement(statement, namespaces, names)
            namespaces.pop()
            statement = []
        elif token == ";":
            _read_statement([*statement, token], namespaces, names)
            statement = []
        else:
            if token == "(" and statement and _names_its_argument(statement[-1]):
                names.defined.update(filter(_is_name, tokens[index + 1 : index + 2]))
            if token == "(" and tokens[index + 1 : index + 2] in (["*"], ["&"]):
                statement += tokens[index + 1 : index + 3]  # void (*name)(int)
            depth += token in "({["
            statement.append(token)
            if token in ")}]":
                names.alone = "its brackets do not pair up"
    if depth or namespaces:
        names.alone = "its brackets do not pair up"


def _names_its_argument(macro: str) -> bool:
    """TEST_CASE(Name) defines Name. A suite's name is a namespace, which many files may open."""
    return macro.isupper() and not macro.endswith("SUITE")


def _read_statement(statement: list[str], namespaces: list[str], names: Names) -> None:
    if "using" in statement and "=" not in statement:
        names.usings.add("::".join(filter(None, namespaces)) + " " + " ".join(statement[statement.index("using") :]))
        return
    private = "" in namespaces or bool({"static", "typedef", "using"} & set(statement))
    initializers = statement.index(")") if ")" in statement else len(statement)
    for index, (before, token, after) in enumerate(zip([";", *statement], statement, [*statement[1:], ";"])):
        if token == ":" and (index > initializers or {"class", "struct"} & set(statement[:index])):
            break  # a constructor's members, or a class's bases
        if token == "operator" and before != "::":
            names.alone = "it defines an operator, which other files can call without naming it"
        is_type = before in ("class", "struct", "union", "enum")
        follows_type = before.isidentifier() or before in _ENDS_A_TYPE or before == "}" or before == ")"
        is_macro_call = token.isupper() and after == "(" and before in ("}", ")")
        if _is_name(token) and follows_type and not is_macro_call and (after in _FOLLOWS_A_NAME or after == "final"):
            names.defined.add(token)
            if private or is_type:
                names.private.add(token)
