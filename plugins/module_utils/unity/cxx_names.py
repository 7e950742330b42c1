"""Which names a C++ file adds to its translation unit, and which it mentions.

This reads tokens and does not parse, and it errs toward seeing too much. ctags was not used
because it misses a definition that follows a macro call with no semicolon, as tests are written.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Container

_TOKEN = re.compile(
    r"""
      (?P<directive>^[ \t]*\#(?:\\\r?\n|/\*.*?\*/|[^\n])*)
    | //(?:\\\r?\n|[^\n])* | /\*.*?\*/
    | (?P<literal>(?:u8|[uUL])?(?:R"(?P<fence>[^\s()\\]{0,16})\(.*?\)(?P=fence)"
        | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*')
        | \d[\w.']*)
    | (?P<token>[^\W\d]\w* | :: | -> | \S)
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """alignas alignof auto bool char class const constexpr decltype default delete double enum extern false final
        float inline int long namespace new noexcept nullptr operator override private protected public short signed
        sizeof static static_assert struct template throw true try typedef typename union unsigned using void volatile
        if else for while do switch case return
        const_cast dynamic_cast reinterpret_cast static_cast __attribute__ __declspec""",
    )
)
_BEFORE_A_CALL = frozenset(("return", "else", "do", "new", "throw", "case", "and", "or", "not", "sizeof", "delete"))
FOREIGN = frozenset(("std", "boost"))
_ENDS_A_TYPE = frozenset("*&>,")
_FOLLOWS_A_NAME = frozenset("(=;{[,:")


@dataclass
class Names:
    defined: set[str] = field(default_factory=set)  # at namespace scope; members of classes are left out
    private: set[str] = field(default_factory=set)  # those of `defined` that no header can have declared
    mentioned: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)  # those of `defined` that may be functions
    called: set[str] = field(default_factory=set)
    usings: set[str] = field(default_factory=set)  # each `using namespace` at namespace scope
    # Each name that files may share, as by `using a::name`, with what it stands for.
    aliases: set[tuple[str, str]] = field(default_factory=set)
    macros: set[str] = field(default_factory=set)
    macros_in_force: set[str] = field(default_factory=set)  # not yet undone by the file itself
    includes: list[str] = field(default_factory=list)
    guarded: bool = False  # against being included twice
    alone: str = ""  # why the file can share a batch with no other


def scan(text: str, namespaces: Container[str] = ()) -> Names:
    """`Q::name` is a mention only if Q is one of the project's `namespaces`, or a macro."""
    names = Names()
    tokens = []
    for match in _TOKEN.finditer(text):
        if match["directive"]:
            _read_directive(match["directive"], names)
        elif match["token"] or match["literal"]:
            tokens.append(match["token"] or '""')
    for qualifier, before, token, after in zip([";", ";", *tokens], [";", *tokens], tokens, [*tokens[1:], ";"]):
        elsewhere = before == "::" and is_name(qualifier) and qualifier not in namespaces and not qualifier.isupper()
        if is_name(token) and before not in (".", "->") and not elsewhere:
            names.mentioned.add(token)
            declares = (before.isidentifier() and before not in _BEFORE_A_CALL) and after == "("
            if after in ("(", "<") and not declares:
                names.called.add(token)
    _read_declarations(tokens, names)
    return names


def is_name(token: str) -> bool:
    return token.isidentifier() and token not in _KEYWORDS


def _read_directive(line: str, names: Names) -> None:
    verb, *words = re.findall(r"\w+", line) or [""]
    if [verb, *words] == ["pragma", "once"] or (verb in ("if", "ifndef") and not names.macros and not names.includes):
        names.guarded = True
    elif verb == "include":
        if header := re.search(r'[<"]([^>"]+)[>"]', line):
            names.includes.append(header[1])
        if names.macros_in_force:
            names.alone = "it sets a macro before an #include"
    elif verb in ("define", "undef") and words:
        macro, *body = words
        names.macros.add(macro)
        if verb == "undef" and macro in names.macros_in_force:
            names.macros_in_force.remove(macro)
        else:
            names.macros_in_force.add(macro)
        names.mentioned.update(body)
        names.called.update(re.findall(r"(\w+)\s*[(<]", line))
    elif verb == "pragma" and not re.search(r"\b(diagnostic|warning|message)\b", line):
        names.alone = "it has a #pragma that may outlast it"


def _read_declarations(tokens: list[str], names: Names) -> None:
    """Cut what stands at namespace scope into statements, with all that is in brackets left out."""
    namespaces: list[str] = []
    statement: list[str] = []
    depth = 0
    for index, token in enumerate(tokens):
        if depth:
            if token in "({[":
                depth += 1
            elif token in ")}]":
                depth -= 1
            if "enum" in statement and not {"class", "struct"} & set(statement) and is_name(token):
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
            if namespaces[0].partition("::")[0] in FOREIGN:
                names.alone = "it adds to another project's namespace"
            statement = []
        elif token == "}" and namespaces:
            _read_statement(statement, namespaces, names)
            namespaces.pop()
            statement = []
        elif token == ";":
            _read_statement([*statement, token], namespaces, names)
            statement = []
        else:
            following = tokens[index + 1] if index + 1 < len(tokens) else ""
            if token == "(" and statement and statement[-1].isupper():
                _read_macro_call(statement[-1], following, names)
            if token == "(" and following in ("*", "&"):
                statement += tokens[index + 1 : index + 3]  # void (*name)(int)
            if token in "({[":
                depth += 1
            statement.append(token)
            if token in ")}]":
                names.alone = "its brackets do not pair up"
    if depth or namespaces:
        names.alone = "its brackets do not pair up"


def _read_macro_call(macro: str, first_argument: str, names: Names) -> None:
    """TEST_CASE(Name) defines Name. TEST_SUITE(Name) opens a namespace, as other files may too."""
    if is_name(first_argument) and macro.endswith("SUITE"):
        names.aliases.add((first_argument, "suite"))
    elif is_name(first_argument):
        names.defined.add(first_argument)


def _without_template_arguments(statement: list[str]) -> list[str]:
    """Leave out what stands in <>. If they do not pair up, one is a less-than sign, and all is kept."""
    kept, depth = [], 0
    for before, token in zip([";", *statement], statement):
        depth -= token == ">" and depth > 0
        if not depth:
            kept.append(token)
        depth += token == "<" and (before.isidentifier() or depth > 0)
    return statement if depth else kept


def _read_statement(statement: list[str], namespaces: list[str], names: Names) -> None:
    if "using" in statement and "=" not in statement:
        whole = "::".join(filter(None, namespaces)) + " " + " ".join(statement[statement.index("using") :])
        if "namespace" in statement:
            names.usings.add(whole)
        else:
            names.aliases.update((name, whole) for name in statement[-2:-1])
        return
    statement = _without_template_arguments(statement)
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
        if is_name(token) and follows_type and not is_macro_call and (after in _FOLLOWS_A_NAME or after == "final"):
            names.defined.add(token)
            if after == "(":
                names.functions.add(token)
            if private or is_type:
                names.private.add(token)
