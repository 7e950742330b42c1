import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.unity import grouping
from ansible_collections.crossfleet.arm.plugins.module_utils.unity.cxx_names import scan
from hypothesis import given, settings
from hypothesis import strategies as st

TWO_PICKS = "#pragma once\nnamespace n { inline int pick(int) { return 2; } }\ninline int pick(double) { return 1; }"

# Each project compiles cleanly as one batch, and then b() gives another answer than it does alone.
TRAPS = {
    "SpaceToDepth calls SpaceToBatchNd's GetOffset": {
        "a.cpp": "namespace nn { unsigned GetOffset(unsigned b, unsigned c) { return b * 10 + c; } }",
        "b.cpp": """namespace { unsigned GetOffset(unsigned c, unsigned b) { return b * 10 + c; } }
                    namespace nn { int Run() { return GetOffset(1u, 2u); } }
                    int b() { return nn::Run(); }""",
    },
    "a helper outbids a header's function": {
        "h.hpp": "inline int pick(double) { return 1; }",
        "a.cpp": "static int pick(int) { return 2; }",
        "b.cpp": '#include "h.hpp"\nint b() { return pick(0); }',
    },
    "a helper outbids a function that only a header calls": {
        "h.hpp": "inline int pick(double) { return 1; }\ninline int choose() { return pick(0); }",
        "a.cpp": "static int pick(int) { return 2; }",
        "b.cpp": '#include "h.hpp"\nint b() { return choose(); }',
    },
    "another file's header brings an overload": {
        "g.hpp": "inline int pick(int) { return 2; }",
        "h.hpp": "inline int pick(double) { return 1; }",
        "a.cpp": '#include "g.hpp"',
        "b.cpp": '#include "h.hpp"\nint b() { return pick(0); }',
    },
    "another file's header brings a type that hides a function": {
        "g.hpp": "namespace n { struct pick { pick(int) {} operator int() { return 2; } }; }",
        "h.hpp": "inline int pick(int) { return 1; }",
        "a.cpp": '#include "g.hpp"',
        "b.cpp": '#include "h.hpp"\nnamespace n { int get() { return pick(0); } }\nint b() { return n::get(); }',
    },
    "a helper follows a macro call with no semicolon": {
        "h.hpp": "#pragma once\n#define CASE(name)\ninline int pick(double) { return 1; }",
        "a.cpp": '#include "h.hpp"\nCASE(One)\nstatic int pick(int) { return 2; }',
        "b.cpp": '#include "h.hpp"\nint b() { return pick(0); }',
    },
    "a helper outbids a function that is called with its namespace": {
        "h.hpp": "namespace n { inline int pick(double) { return 1; } }",
        "a.cpp": "namespace n { static int pick(int) { return 2; } }",
        "b.cpp": '#include "h.hpp"\nnamespace m = n;\nint b() { return m::pick(0); }',
    },
    "a using-directive brings an overload": {
        "h.hpp": TWO_PICKS,
        "a.cpp": '#include "h.hpp"\nusing namespace n;',
        "b.cpp": '#include "h.hpp"\nint b() { return pick(0); }',
    },
    "a using-declaration brings an overload": {
        "h.hpp": TWO_PICKS,
        "a.cpp": '#include "h.hpp"\nusing n::pick;',
        "b.cpp": '#include "h.hpp"\nint b() { return pick(0); }',
    },
    "an inner constant hides an outer one": {
        "a.cpp": "namespace n { enum { limit = 2 }; }",
        "b.cpp": "const int limit = 1;\nnamespace n { int get() { return limit; } }\nint b() { return n::get(); }",
    },
    "an operator is found without its name": {
        "h.hpp": "#pragma once\nstruct S { operator int() const { return 1; } };",
        "a.cpp": '#include "h.hpp"\nstatic int operator+(S, S) { return 7; }',
        "b.cpp": '#include "h.hpp"\nint b() { return S() + S(); }',
    },
    "a macro outlasts its file": {
        "a.cpp": "#define FAST 1",
        "b.cpp": "#ifdef FAST\nint b() { return 2; }\n#else\nint b() { return 1; }\n#endif",
    },
    "a macro comes too late for its header": {
        "h.hpp": "#pragma once\n#ifdef TESTABLE\nconst int mode = 1;\n#else\nconst int mode = 2;\n#endif",
        "a.cpp": '#include "h.hpp"',
        "b.cpp": '#define TESTABLE\n#include "h.hpp"\nint b() { return mode; }',
    },
}


def project(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text + "\n")
    reader = grouping.SourceReader(folder)
    return [reader.unit(path) for path in sorted(folder.glob("*.cpp"))]


def partition(units, size):
    return grouping.partition(units, size, differ=lambda *_: False)


def answer(folder, sources):
    (folder / "main.cc").write_text("int b(); int main() { return b(); }")
    subprocess.run(["g++", "-w", "main.cc", *sources, "-o", "program"], cwd=folder, check=True)
    return subprocess.run([folder / "program"]).returncode


@pytest.mark.parametrize("trap", TRAPS)
def test_batches_compute_what_the_files_compute_alone(tmp_path, trap):
    units = project(tmp_path, TRAPS[trap])
    alone = answer(tmp_path, ["a.cpp", "b.cpp"])
    (tmp_path / "naive.cc").write_text('#include "a.cpp"\n#include "b.cpp"\n')
    assert answer(tmp_path, ["naive.cc"]) != alone, "the trap must be a real one"

    found = partition(units, 8)
    if found:
        (tmp_path / "guarded.cc").write_text(grouping.source_text(found[0]))
        assert answer(tmp_path, ["guarded.cc"]) == alone


def test_files_that_share_only_members_templates_and_suites_are_batched(tmp_path):
    text = """SUITE_AND_TEST_SUITE(Layers)
              template <typename T, int N> T twice{0}(T value) {{ int local = N; return value * local; }}
              Layer{0}::Layer{0}(int size) : size(size), name("static int other;") {{}}
              void Layer{0}::Run() {{ twice{0}<int, 2>(1); /* twice0 twice1 */ }}"""
    units = project(tmp_path, {f"f{n}.cpp": text.format(n) for n in range(5)})
    assert [len(batch) for batch in partition(units, 3)] == [3, 2]


@pytest.mark.parametrize(
    ("guard", "count"), [("%s", 0), ("#pragma once\n%s", 1), ("#ifndef H\n#define H\n%s\n#endif", 1)]
)
def test_only_a_guarded_header_is_included_twice(tmp_path, guard, count):
    files = {"h.hpp": guard % "struct Once {};", "a.cpp": '#include "h.hpp"', "b.cpp": '#include "h.hpp"'}
    assert len(partition(project(tmp_path, files), 8)) == count


@pytest.mark.parametrize(
    ("guard", "second", "count"),
    [("#pragma once", "h.hpp", 1), ("", "h.hpp", 0), ("#pragma once", "g.hpp", 0), ("#pragma once", "part.inl", 0)],
)
def test_an_unguarded_part_may_come_through_one_guarded_header(tmp_path, guard, second, count):
    files = dict.fromkeys(("g.hpp", "h.hpp"), f'{guard}\n#include "part.inl"') | {"part.inl": "struct Once {};"}
    files |= {"a.cpp": '#include "h.hpp"', "b.cpp": f'#include "{second}"'}
    assert partition(project(tmp_path, files), 8) == []
    reader = grouping.SourceReader(tmp_path, through_guards=True)
    assert len(partition(map(reader.unit, tmp_path.glob("*.cpp")), 8)) == count


def test_generated_files_each_keep_their_own_table(tmp_path):
    text = "extern int shared_count; static const int table[] = {%d}; int %s() { return table[0]; }"
    project(tmp_path, {"a.cpp": text % (2, "a"), "b.cpp": text % (1, "b")})
    reader = grouping.SourceReader(tmp_path, shared=["shared_*"], renamed=["table"])
    [batch] = partition(map(reader.unit, tmp_path.glob("*.cpp")), 8)
    (tmp_path / "batch.cc").write_text(grouping.source_text(batch))
    assert answer(tmp_path, ["batch.cc"]) == 1


def test_an_edit_within_a_function_moves_no_file(tmp_path):
    files = {f"f{n}.cpp": f"int f{n}() {{ return {n}; }}" for n in range(9)}
    before = partition(project(tmp_path, files), 4)
    after = partition(project(tmp_path, files | {"f2.cpp": "int f2() { int longer = 5; return longer; }"}), 4)
    assert [[unit.path for unit in batch] for batch in after] == [[unit.path for unit in batch] for batch in before]


DEFINITIONS = [
    "static int NAME(int a) { return a; }",
    "std::vector<std::pair<int, int>> NAME(const T& a, int b = 1) noexcept { return {}; }",
    "template <typename T, int N = 2> const T* NAME() { return nullptr; }",
    'const char* const NAME[] = {"}", R"x("})x"};',
    "int first = 1, NAME = 2;",
    "constexpr auto NAME{1'000};",
    "void (*NAME)(int) = nullptr;",
    "typedef void (*NAME)(int);",
    "using NAME = std::map<int, int>;",
    "namespace NAME = std::filesystem;",
    "struct NAME final : public Base<int> { void member() {} };",
    "struct { int x; } NAME;",
    "enum Colour { red, NAME = 3 };",
    "enum class NAME : char { a };",
    "const bool small = 1 < 2, NAME = 2 > 1;",
    "TEST_CASE(NAME) { }",
]
NOISE = ["", "// }\n", "/* { */", "MACRO(x, y)\n", "#define X {\n", "char c = '{';", "void A::f() { if (x) { } }"]
SCOPES = ["%s", "namespace { %s }", "namespace a { namespace b { %s } }", 'extern "C" { %s }', "namespace a::b { %s }"]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(*map(st.sampled_from, (DEFINITIONS, NOISE, NOISE, SCOPES, ("\n", "\r\n"))))
def test_no_definition_is_missed(definition, before, after, scope, newline):
    text = scope % f"\n{before} {definition.replace('NAME', 'needle')}\n{after}\n"
    names = scan(text.replace("\n", newline))
    assert "needle" in names.defined
    assert not names.alone


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"{}()[]<>;,:=#\"'\n*", "namespace", "using", "enum", "extern", "a", "B", "::"])))
def test_any_text_is_read_and_what_is_left_open_stays_alone(tokens):
    scan(" ".join(tokens))
    assert scan("void f() { " + " ".join(token for token in tokens if token not in "})]#\"'")).alone
