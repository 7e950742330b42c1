import re
from pathlib import Path

import pytest
import yaml
from ansible_collections.crossfleet.arm.plugins.plugin_utils.diagnosis.rules import diagnose, rules
from hypothesis import given, settings
from hypothesis import strategies as st

ROOT = Path(__file__).parents[4]
WORDINGS = yaml.safe_load((ROOT / "tests/fixtures/failures/wordings.yml").read_bytes())
KNOWN = [(kind, text) for kind, texts in WORDINGS.items() for text in texts]
HARMLESS = [
    "g++ -Wall -Werror -Werror=return-type -D_GLIBCXX_USE_CXX11_ABI=0 -fPIC -c a.cpp -latomic",
    "w.c:1:16: warning: unused variable 'x' [-Wunused-variable]",
    '   12 |     puts("No space left on device");',
    "/usr/bin/ld: skipping incompatible /usr/lib/libm.so when searching for -lm",
    "-- Performing Test HAVE_ATOMIC - Failed",
    "checking for std::bad_alloc... yes",
    "[ 12%] Building CXX object CMakeFiles/t.dir/OutOfMemoryTest.cpp.o",
    "[       OK ] Signals.SIGILL (0 ms)",
    'a.cpp(3): info: check what() == "Cannot allocate memory" has passed',
    "ERROR: ld.so: object 'a.so' from LD_PRELOAD cannot be preloaded (wrong ELF class: ELFCLASS32): ignored.",
    "2024-01-01 10:00:00: W dso_loader.cc:64] libcudart.so: cannot open shared object file: No such file or directory",
    "Warning: Permanently added '[127.0.0.1]:2201' (ED25519) to the list of known hosts.",
    "Shared connection to pi3 closed.",
    "\tlibstdc++.so.6 (GLIBCXX_3.4.29) => /usr/lib/libstdc++.so.6",
]
UNKNOWN = [
    "a.cpp:3:5: error: expected ';' before 'return'",
    "m.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld returned 1 exit status",
    "undefined reference to `Open(std::__cxx11::basic_string<char>)'\nundefined reference to `Close(int)'",
    "Segmentation fault (core dumped)",
    'setup.sh: 2: Syntax error: "(" unexpected',
    "-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)",
    "mkdir: cannot create directory '/opt/x': Permission denied",
    "bash: warning: setlocale: LC_ALL: cannot change locale (en_GB.UTF-8)\na.cpp:3:5: error: 'x' was not declared",
    "make: warning:  Clock skew detected.\nmake: *** [Makefile:2: all] Error 1",
]


def kinds(text):
    return [found.kind for found in diagnose(text)]


@pytest.mark.parametrize(("kind", "text"), KNOWN)
def test_each_wording_gets_its_kind_alone(kind, text):
    assert kinds(text) == [kind]


@pytest.mark.parametrize("text", ["", *HARMLESS, *UNKNOWN])
def test_no_guess_and_no_false_alarm(text):
    assert diagnose(text) == []


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(KNOWN), st.lists(st.sampled_from(HARMLESS)), st.integers(0, 9), st.sampled_from(["\n", "\r\n"]))
def test_harmless_lines_change_nothing(known, noise, place, newline):
    kind, text = known
    assert kinds(newline.join([*noise[:place], text, *noise[place:]])) == [kind]


def test_the_root_cause_comes_first_and_names_what_is_missing():
    found = diagnose("ld: cannot find -lprotobuf\nas: No space left on device")
    assert [each.kind for each in found] == ["disk_full", "missing_library"]
    assert "(-lprotobuf)" in found[1].cause
    assert all(each.kind and each.cause and each.remedy for each in found)


@pytest.mark.parametrize(
    ("text", "package"),
    [
        ("fatal error: gpiod.h: No such file or directory", "libgpiod-dev"),
        ("fatal error: json-c/json.h: No such file or directory", "libjson-c-dev"),
        ("fatal error: opencv2/imgproc.hpp: No such file or directory", "libopencv-imgproc-dev"),
        ("fatal error: glib.h: No such file or directory", "libglib2.0-dev"),
        ('Could not find a package configuration file provided by "OpenCV" with any', "libopencv-dev"),
        ("Could NOT find PNG (missing: PNG_LIBRARY PNG_PNG_INCLUDE_DIR)", "libpng-dev"),
        ("No package 'alsa' found", "libasound2-dev"),
        ("ld: cannot find -lsqlite3: No such file or directory", "libsqlite3-dev"),
        (
            "a: error while loading shared libraries: libgpiod.so.2: cannot open shared object file: No such",
            "libgpiod2",
        ),
        ("sh: 1: protoc: not found", "protobuf-compiler"),
    ],
)
def test_the_package_that_has_a_missing_file_is_named(text, package):
    [found] = diagnose(text)
    assert found.remedy.startswith(f"Debian 12 has it in {package}.")


def test_no_package_is_guessed_for_a_file_that_debian_lacks():
    [found] = diagnose("fatal error: my_own_settings.h: No such file or directory")
    assert "Debian" not in found.remedy


def test_every_kind_has_a_wording_and_a_line_in_the_manual():
    known = {rule.kind for rule in rules()}
    assert known == set(WORDINGS)
    assert {kind for rule in rules() for kind in rule.explains} <= known
    lists = re.findall(r"^  `.*", (ROOT / "docs/troubleshooting.md").read_text(), re.MULTILINE)
    assert known <= set(re.findall(r"`(\w+)`", " ".join(lists)))


def test_no_pattern_repeats_without_bound():
    """This is what keeps time linear in the length of the text."""
    patterns = [pattern.pattern for rule in rules() for pattern in (*rule.signs, *rule.hints, *rule.unless)]
    assert [p for p in patterns if re.search(r"[*+]|\{\d*,\}", re.sub(r"\\.|\[[^\]]+\]", "", p))] == []
