"""Real SCons builds of a small project."""

import os
import random
import shlex
import subprocess
import sys

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import farm, jobs, logs
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.directory import BuildDirectory
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.planned import (
    Batching,
    BatchRule,
    Library,
    SConsStep,
)
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.steps import scons
from support.plans import CATALOG

PROGRAM = "Program('program', ['main.cpp', *Glob('src/*.cpp'), *Glob('src/*/*.cpp')], CXX='g++')"
MAIN = '#include <cstdio>\nconst char *one(), *two();\nint main() { std::printf("%s %s", one(), two()); }\n'
ONE = "const char* one() { return __FILE__; }\n"
TWO = '#include "beside.h"\nconst char* two() { return BESIDE __FILE__; }\n'


class Project:
    def __init__(self, folder):
        self.job = jobs.BackgroundJob(folder / "job")
        self.folder = folder
        self.source = folder / "work/host/lib/source"
        self.write("../bundle/recipe/scons.sh", 'exec scons "$@" program\n')
        self.write("../build/.keep", "")
        self.write("SConstruct", PROGRAM)
        self.write("main.cpp", MAIN)
        self.write("src/one.cpp", ONE)
        self.write("src/deep/two.cpp", TWO)
        self.write("src/deep/beside.h", '#define BESIDE "in "\n')

    def write(self, name, text):
        path = (self.source / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def build(self, tuning=True, alone=()):
        step = SConsStep("scons.sh", Batching([BatchRule(8, ["src/"])], list(alone)))
        library = Library("lib", "1", CATALOG.targets["armhf"], [step], for_host=True, tuning=tuning)

        def work():
            sys.stdout = os.fdopen(1, "w")  # in place of pytest's
            scons.build(BuildDirectory(library, self.folder, farm.Compilers(2), self.job.log, 1), step)

        self.job.start(work)
        return jobs.wait_for_any([self.job], 120)[0].error

    def output(self):
        return subprocess.check_output(self.source / "program", text=True)

    def defined_in(self, name):
        return subprocess.check_output(["nm", "--defined-only", "-Cj", self.source / name], text=True).split()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_batched_files_keep_their_names_and_find_the_headers_beside_them(project):
    assert project.build() == ""
    assert project.output() == "src/one.cpp in src/deep/two.cpp"
    assert (project.defined_in("src/deep/two.o"), project.defined_in("src/one.o")) == (["one()", "two()"], [])
    assert logs.progress(project.job.log) == ", 3 of 3 files"


@pytest.mark.parametrize("settings", [{"tuning": False}, {"alone": ["one.cpp"]}])
def test_a_file_can_stay_out_of_batches(project, settings):
    assert project.build(**settings) == ""
    assert project.defined_in("src/one.o") == ["one()"]


def test_files_with_other_flags_share_no_batch(project):
    project.write("SConstruct", PROGRAM.replace("*Glob('src/*.cpp')", "Object('src/one.cpp', CXXFLAGS='-DOTHER')"))
    assert project.build() == ""
    assert project.defined_in("src/one.o") == ["one()"]


def test_a_batch_that_does_not_compile_is_built_file_by_file(project):
    # The planner does not read assembly code, where this label comes twice.
    project.write("src/deep/two.cpp", 'void second() { asm("label:"); }\n' + TWO)
    project.write("src/one.cpp", 'void first() { asm("label:"); }\n' + ONE)
    assert project.build() == ""
    assert logs.RETRY_MARK in project.job.log.read_text()
    assert project.output() == "src/one.cpp in src/deep/two.cpp"


def test_a_real_error_is_told_with_its_file_and_line(project):
    project.write("src/one.cpp", ONE + "int broken = ;\n")
    assert project.build() == "scons.sh failed"
    assert logs.first_error(project.job.log).startswith("src/one.cpp:2:14: error: ")


def test_what_scons_refuses_in_the_dry_run_reaches_the_log(project):
    project.write("SConstruct", "print('Unknown variables: neon'); Exit(1)")
    assert project.build() == "scons.sh failed"
    assert "Unknown variables: neon" in logs.first_error(project.job.log)


def test_compile_commands_are_read_among_other_lines():
    chance = random.Random(5)
    noise = ["scons: it's done", "CXX ccache g++", "g++ -o lib.so -shared a.os", "ar rc a.a a.o", ""]
    for _ in range(200):
        flags = chance.sample(["-O3", "-DA='b c'", "-I.", "-fPIC", '-DQ="\\"q\\""', "-c"], chance.randrange(5))
        source, output = f"src/{chance.choice(['a', 'a b', 'é'])}.cpp", f"build/{chance.random()}.os"
        line = " ".join(["ccache arm-g++", "-o", output, "-c", *flags, shlex.quote(source)])
        [found] = scons.read_compiles(chance.sample([line, *noise], len(noise) + 1))
        assert (found.source, found.output) == (source, output)
        assert found.flags[-len(flags) - 1 :] == ("-c", *shlex.split(" ".join(flags)))
