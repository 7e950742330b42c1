import random
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.compiler_calls import CompilerCall
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.preambles import preamble_of

WITHIN = [
    b"#include <vector>\n",
    b'  # include "a b.h" // why\r\n',
    b"\r\n",
    b"// a comment\n",
    b"/* over\n * two lines, with #define X */\n",
]
BEYOND = [
    b"#define X\n",
    b"#ifdef X\n",
    b"#include NAME\n",
    b"/* a comment */ int x;\n",
    b"// which goes on \\\n",
    b"/* which does not end\n",
    b"#include <a> \\\n",
    b"#include <a> /* which\n",
]


@pytest.mark.parametrize("seed", range(50))
def test_a_preamble_ends_before_the_first_line_that_is_neither_an_include_nor_a_comment(seed):
    chance = random.Random(seed)
    lines = [*chance.choices(WITHIN, k=chance.randrange(9)), WITHIN[0], *chance.choices(WITHIN, k=chance.randrange(3))]
    preamble = chance.choice([b"", b"\xef\xbb\xbf"]) + b"".join(lines)
    assert preamble_of(preamble + chance.choice(BEYOND) + b"#include <later>\n") == preamble


def test_comments_alone_are_no_preamble():
    assert preamble_of(b"// a comment\n#define X\n#include <a>\n") == b""


def test_a_calls_flags_name_no_source_and_no_output():
    arguments = ["-O2", "-I", ".", "-MD", "-MT", "a.o", "-MF", "a.d", "-MFb.d", "-o", "a.o", "-c", "src/a.cpp"]
    assert list(CompilerCall("", Path(), "g++", arguments).flags()) == ["-O2", "-I", ".", "-c"]
