"""A batched program must print what the plain one prints. The projects are random, of parts that interfere."""

import os
import random
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.unity import grouping
from ansible_collections.crossfleet.arm.plugins.module_utils.unity.planner import Machine, Planner, Pool
from ansible_collections.crossfleet.arm.plugins.module_utils.unity.preprocessor import Command

COMPILER = ["g++", "-w", "-isystem", "outside"]
BASE = """
inline int pick(double) { return 1; }
namespace fast { inline int pick(int) { return 2; } }
const int limit = 3;
#define PASTE(a, b) a##b
"""
# Each causes something in the text after it. They stand in a header, within the project or outside it, or in a file.
CAUSES = [
    "#define FAST 1",
    "#undef FAST",
    "#define NDEBUG",
    "#define limit 9",
    "#define _FILE_OFFSET_BITS 64",
    "using namespace fast;",
    "using fast::pick;",
    "#pragma pack(1)",
    "#pragma pack(push, 2)",
    "#include <stdlib.h>",
    "#include <math.h>",
]
ONLY_IN_HEADERS = [
    "inline int pick(int) { return 4; }",
    "inline int PASTE(pi, ck)(int) { return 5; }",
    "namespace own { const int limit = 6; }",
    "enum { PASTE(counted_, __COUNTER__) };",
]
# Each shows what came before it. `%` stands for a name of its own. None is inline, or link order would decide.
EFFECTS = [
    "#ifdef FAST\nstatic int %() { return 1; }\n#else\nstatic int %() { return 0; }\n#endif",
    "#include <assert.h>\nstatic int %() { int ran = 0; assert(++ran); return ran; }",
    "static int %() { return pick(0); }",
    "namespace own { static int %_() { return limit; } }\nstatic int %() { return own::%_(); }",
    "struct %_ { char c; int i; };\nstatic int %() { return sizeof(%_); }",
    'extern "C" int abs(int) noexcept;\nstatic int %() { return 10 * abs(-1.5); }',
    "static int %_;\nstatic int %() { return ++%_; }",
    "static int %() { return __COUNTER__; }",
]
FILES = 4
SEEDS = range(int(os.environ.get("UNITY_SEEDS", "40")))


def make_project(folder, dice):
    (folder / "project").mkdir()
    (folder / "outside").mkdir()
    (folder / "project/base.h").write_text(f"#pragma once\n{BASE}")
    parts = []  # what a file may have, and the function that it gives, if any
    for number, text in enumerate(dice.sample(CAUSES + ONLY_IN_HEADERS, 2) + dice.sample(EFFECTS, 3)):
        name = f"part{number}"
        function = name if "%" in text else None
        if text not in ONLY_IN_HEADERS and dice.random() < 0.4:
            parts.append((text, function))
        else:
            place = dice.choice(["project", "project", "outside"])
            (folder / place / f"{name}.h").write_text(f"#pragma once\n{text.replace('%', name)}\n")
            parts.append((f'#include "{name}.h"', function))

    for number in range(FILES):
        chosen = dice.sample(parts, dice.randint(1, 3))
        lines = ['#include "base.h"']
        calls = []
        for text, function in chosen:
            name = f"{function}_of_{number}" if "%" in text else function
            lines.append(text.replace("%", name or ""))
            calls += [f"{name}()"] if function else []
        lines.append(
            f"int file{number}() {{ int sum = 0; {''.join(f'sum = sum * 50 + {c}; ' for c in calls)}return sum; }}"
        )
        (folder / f"project/file{number}.cpp").write_text("\n".join(lines) + "\n")
    body = "".join(f'int file{n}(); __builtin_printf("%d ", file{n}()); ' for n in range(FILES))
    (folder / "main.cpp").write_text(f"int main() {{ {body} }}")
    return sorted(folder.glob("project/*.cpp"))


def printed(folder, sources):
    """None if it does not compile."""
    if subprocess.run([*COMPILER, "main.cpp", *sources, "-o", "program"], cwd=folder, capture_output=True).returncode:
        return None
    return subprocess.check_output([folder / "program"], text=True)


def batched(folder, files):
    machine = Machine(os.environ, 1, folder / "memo.json", "", folder / "known.json", folder / "batches.json")
    planner = Planner(grouping.SourceReader(folder / "project"), machine)
    [batches] = planner.plan([Pool(Command(tuple(COMPILER), folder), files, FILES)])
    sources = [file for file in files if not any(unit.path == file for batch in batches for unit in batch)]
    for number, batch in enumerate(batches):
        sources.append(folder / f"batch{number}.cpp")
        sources[-1].write_text(grouping.source_text(batch))
    return sources


def test_batches_change_no_program(tmp_path):
    traps, with_batches = 0, 0
    for seed in SEEDS:
        folder = tmp_path / str(seed)
        folder.mkdir()
        files = make_project(folder, random.Random(seed))
        plain = printed(folder, files)
        if plain is None:
            continue
        sources = batched(folder, files)
        # A batch that does not compile does no harm, since the build then takes its files one by one.
        assert printed(folder, sources) in (plain, None), f"see {folder}"
        (folder / "naive.cpp").write_text("".join(f'#include "{file}"\n' for file in files))
        traps += printed(folder, ["naive.cpp"]) not in (plain, None)
        with_batches += len(sources) < FILES
    assert traps > len(SEEDS) / 4, "the projects must be ones that a careless batch changes"
    assert with_batches > len(SEEDS) / 2, "the planner must not pass by making no batches"


@pytest.mark.parametrize("header", ["project/mode.h", "outside/mode.h"])
def test_an_edit_to_a_header_is_compared_again(tmp_path, header):
    for name, text in {header: "", "project/a.cpp": '#include "mode.h"', "project/b.cpp": "int b = FAST;"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    files = sorted(tmp_path.glob("project/*.cpp"))
    assert len(batched(tmp_path, files)) == 1
    (tmp_path / header).write_text("#define FAST 1\n")
    assert batched(tmp_path, files) == files


def test_recorded_batches_are_the_compared_ones_and_need_no_preprocessor(tmp_path, monkeypatch):
    files = [tmp_path / "project/a.cpp", tmp_path / "generated/b.cpp"]
    for path in files:
        path.parent.mkdir()
        path.write_text(f"#define OWN_{path.stem} 1\nint {path.stem} = OWN_{path.stem};\n")
    [compared] = [path.read_text() for path in batched(tmp_path, files)]
    (tmp_path / "batches.json").rename(tmp_path / "known.json")
    (tmp_path / "memo.json").unlink()
    monkeypatch.delattr(subprocess, "run")
    assert [path.read_text() for path in batched(tmp_path, files)] == [compared]
