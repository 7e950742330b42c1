"""Projects that count on a real Pi while they are built. The programs run under QEMU."""

import json
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.release import patching
from support.apps import PRINT

SAYS_WHAT_IT_FOUND = {"mine.c": PRINT.format("FOUND")}


def needs(built):
    assert not built.error, built.error + built.log
    return json.loads(built.archive.with_name("mine-armhf.json").read_text())["needs"]


def asking(command):
    return {"Makefile": f"CFLAGS = -DFOUND='\"$(shell {command})\"'\nmine:\n", **SAYS_WHAT_IT_FOUND}


@pytest.mark.parametrize(
    ("command", "answer", "family"),
    [
        ("tr -d '\\0' </proc/device-tree/model", "Raspberry Pi 4 Model B Rev 1.4", "Raspberry Pi"),
        ("ls /proc/device-tree/model", "/proc/device-tree/model", "Raspberry Pi"),
        ("grep -ac brcm,bcm2711 /sys/firmware/devicetree/base/compatible", "1", "Raspberry Pi"),
        ("cat /proc/cpuinfo | grep -c -e BCM2835 -e '^Model.*Raspberry'", "2", "Raspberry Pi"),
        ("test -e /etc/rpi-issue && echo yes", "yes", "Raspberry Pi"),
        ("grep -q 'Pi 4' /proc/cpuinfo && echo PI4", "PI4", "Raspberry Pi"),
        ("od -An -tx1 -j8 -N1 /proc/device-tree/soc/ranges | tr -d ' '", "fe", "Raspberry Pi"),
        ("grep -m 1 -o neon /proc/cpuinfo", "neon", ""),
        ("grep -m 1 -c ^processor /proc/cpuinfo", "1", ""),
    ],
)
def test_a_build_is_shown_a_pi_and_is_for_pis_if_it_asks(app, command, answer, family):
    built = app.build(asking(command))
    assert (needs(built)["family"], built.prints()) == (family, answer)
    assert ("asks which board it is on" in built.said) == bool(family)


@pytest.mark.parametrize(
    ("model", "answer", "family"), [(" TK1", "NVIDIA Tegra124 PM375", "NVIDIA"), ("generic", "none", "")]
)
def test_imitate_board_names_another_model(app, model, answer, family):
    built = app.build(asking("tr -d '\\0' </proc/device-tree/model || echo none"), imitate_board=model)
    assert (needs(built)["family"], built.prints()) == (family, answer)


def test_cmake_and_a_program_of_its_own_are_shown_the_pi_at_every_build(app):
    lists = """project(mine C)
        file(STRINGS /proc/device-tree/model title LIMIT_COUNT 1)
        try_run(status built ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/ask.c RUN_OUTPUT_VARIABLE said)
        add_executable(mine mine.c)
        target_compile_definitions(mine PRIVATE FOUND="${title}, ${said}")"""
    ask = """#include <stdio.h>
        char word[20];
        int main() { fscanf(fopen("/proc/device-tree/model", "r"), "%19s", word); fputs(word, stdout); }"""
    app.build({"CMakeLists.txt": lists, "ask.c": ask, **SAYS_WHAT_IT_FOUND})
    built = app.build({"mine.c": PRINT.format('FOUND "!"')})
    assert (needs(built)["family"], built.prints()) == ("Raspberry Pi", "Raspberry Pi 4 Model B Rev 1.4, Raspberry!")


def test_a_plain_cross_build_that_asks_is_told_of(app):
    assert "gets the builder's own answer" in app.build(asking("cat /proc/device-tree/model"), imitate_board=False).said


INSTRUCTION_SET = '#ifdef __thumb__\n#define FOUND "Thumb"\n#else\n#define FOUND "Arm"\n#endif\n' + PRINT.format(
    "FOUND"
)


@pytest.mark.parametrize(
    ("settings", "answer"),
    [
        ({}, "Arm"),
        ({"imitate_board": False}, "Arm"),
        ({"imitate_board": "tk1"}, "Thumb"),
        ({"options": {"CFLAGS": "-mthumb"}}, "Thumb"),
    ],
)
def test_the_instruction_set_is_that_of_the_boards_own_compiler(app, settings, answer):
    assert app.build({"Makefile": "mine:\n", "mine.c": INSTRUCTION_SET}, **settings).prints() == answer


def test_assembly_with_absolute_addresses_gives_a_program_that_a_kernel_can_map(app):
    source = ".global main\nmain: push {r4, lr}\nldr r0, =text\nbl puts\nmov r0, #0\npop {r4, pc}\n"
    source += '.data\ntext: .asciz "hi"\n'
    built = app.build({"Makefile": "mine: mine.s\n\tgcc -o $@ $<\n", "mine.s": source})
    assert built.prints() == "hi"
    assert (
        min(each.address for each in patching.segments(built.folder / "libexec/mine") if each.kind == "LOAD") == 0x10000
    )


LIBRARY = {
    "lib/pins.c": 'const char *pins(void) { return "40 pins"; }\n',
    "lib/pins.h": "const char *pins(void);\n",
    "mine.c": "#include <pins.h>\n" + PRINT.format("pins()"),
}


@pytest.mark.parametrize(
    ("head", "prefix"),
    [
        ("", "/usr/local"),
        ("PREFIX ?= /usr/local\n", "$(PREFIX)"),
        ("DESTDIR ?= /usr\nPREFIX ?= /local\n", "$(DESTDIR)$(PREFIX)"),
    ],
)
def test_a_tool_is_built_with_the_library_that_the_project_has_installed(app, head, prefix):
    rules = f"""{head}all:
\tgcc -shared -fPIC -Wl,-soname,libpins.so.2 -o libpins.so.2.1 lib/pins.c
\tsudo -E install -m 644 lib/pins.h {prefix}/include
\tsudo -u root cp libpins.so.2.1 {prefix}/lib
\tsudo ln -s libpins.so.2.1 {prefix}/lib/libpins.so
\tsudo ldconfig
\tgcc -o mine mine.c -lpins
\t./mine
install:
\tcp mine {prefix}/bin
"""
    built = app.build({"Makefile": rules, **LIBRARY})
    assert (needs(built)["libraries"], built.prints()) == ({}, "40 pins")


@pytest.mark.parametrize("imitate_board", [True, False])
def test_setcap_is_told_of(app, imitate_board):
    rules = "PREFIX = /usr/local\nmine:\ninstall:\n\tinstall -D mine $(DESTDIR)$(PREFIX)/bin/mine\n"
    rules += "\tsetcap cap_net_raw+ep $(DESTDIR)$(PREFIX)/bin/mine\n"
    said = app.build({"Makefile": rules, "mine.c": PRINT.format('""')}, imitate_board=imitate_board).said
    assert ("`setcap cap_net_raw+ep PREFIX/bin/mine`" in said, "with sudo" in said) == (True, True), said


def test_setcap_is_told_of_though_a_destdir_turns_it_off(app):
    files = {
        "meson.build": "project('mine', 'c')\nexecutable('mine', 'mine.c', install: true)\n"
        "meson.add_install_script('sh', files('caps.sh'))",
        "caps.sh": '[ -n "$DESTDIR" ] || setcap cap_net_raw+ep mine\n',
    }
    assert "`setcap cap_net_raw+ep mine`" in app.build({**files, "mine.c": PRINT.format('""')}).said


def test_a_library_in_the_local_folder_of_its_architecture_is_found(app):
    folder = "/usr/local/lib/arm-linux-gnueabihf"
    rules = (
        f"all:\n\tmkdir -p {folder}\n\tgcc -shared -fPIC -Wl,-soname,libpins.so.2 -o {folder}/libpins.so lib/pins.c\n"
    )
    built = app.build({"Makefile": rules + "\tldconfig\n\tgcc -o mine mine.c -Ilib -lpins\n\t./mine\n", **LIBRARY})
    assert (needs(built)["libraries"], built.prints()) == ({}, "40 pins")


@pytest.mark.parametrize("body", ["return std::make_shared<int>(7);", "return given;"])
def test_a_library_with_the_shared_ptr_of_pi_os_is_refused(app, body):
    """Pi OS's compiler makes ARMv6 code, and its headers do not choose the atomic lock policy."""
    declaration = "#include <memory>\nstd::shared_ptr<int> frame(std::shared_ptr<int> &&given)"
    source = "#include <bits/c++config.h>\n#undef _GLIBCXX_HAVE_ATOMIC_LOCK_POLICY\n"
    source += f"{declaration} {{ {body.replace('given;', 'std::move(given);')} }}"
    app.write({"mine.cpp": declaration + ";\nint main() { return !frame(std::make_shared<int>()); }"})
    flags = ["-O2", "-s", "-shared", "-nostdlib", "-fPIC", "-marm", "-march=armv6+fp", "-xc++", "-"]
    subprocess.run(
        ["arm-linux-gnueabihf-g++", *flags, "-o", app.project / "libcam.so"], input=source.encode(), check=True
    )
    error = app.build({"Makefile": "mine: mine.cpp\n\tg++ -o $@ $< -L. -lcam\n"}).error
    assert ("libcam.so has the mutex lock policy" in error, "sysroot: {archive: board.tar}" in error) == (True, True), (
        error
    )


def test_what_the_install_scripts_of_packages_make_is_shipped(app):
    packages = ["ca-certificates", "gsettings-desktop-schemas", "libglib2.0-0"]
    built = app.build({"Makefile": "mine:\n", "mine.c": PRINT.format('""')}, packages=packages)
    assert not built.error, built.error + built.log
    root = built.folder / "root"
    assert (root / "usr/lib/ssl/cert.pem").read_text().count("BEGIN CERTIFICATE") > 100
    assert b"org.gnome.desktop.interface" in (root / "usr/share/glib-2.0/schemas/gschemas.compiled").read_bytes()
    anchor = next(root.glob("usr/share/ca-certificates/mozilla/ISRG_Root_X1.crt"))
    subprocess.run(
        ["openssl", "verify", "-no-CAfile", "-no-CAstore", "-CApath", root / "etc/ssl/certs", anchor], check=True
    )


@pytest.mark.parametrize("rule", ["", "check: mine\n\t@echo All is well\n", "V := $(shell sh version.sh)\ncheck:\n"])
def test_a_check_that_would_run_nothing_is_refused(app, rule):
    built = app.build({"Makefile": f"mine:\n{rule}", "mine.c": PRINT.format('""'), "version.sh": ""}, checks="make")
    assert "it has none" in built.error


@pytest.mark.parametrize(
    ("name", "text"),
    [("bin/run", '#!/usr/bin/perl\ndl_load_file("lib$name.so");\n'), ("lib/Pins.pm", 'dl_load_file("libpins.so");\n')],
)
def test_a_library_that_an_interpreter_may_load_needs_the_boards_c_library(app, name, text):
    rules = "mine: LDLIBS = -Ilib -L. -lpins\nmine: | libpins.so\nlibpins.so:\n\tgcc -shared -fPIC -o $@ lib/pins.c\n"
    rules += f"install:\n\tcp mine /usr/local/bin\n\tcp libpins.so /usr/local/lib\n\tinstall script /usr/local/{name}\n"
    source = '#include <stdlib.h>\nconst char *pins(void) { return getenv("PINS"); }\n'
    built = app.build({"Makefile": rules, **LIBRARY, "lib/pins.c": source, "script": text})
    assert "libc.so.6" in needs(built)["libraries"]


def test_a_generated_source_that_the_project_has_needs_no_generator(app):
    lists = """project(mine C)
        find_program(MAKER no-such-generator)
        set(made ${CMAKE_SOURCE_DIR}/mine.c)
        add_custom_command(OUTPUT ${made} COMMAND ${MAKER} mine.l DEPENDS mine.l)
        add_executable(mine ${made})"""
    assert app.build({"CMakeLists.txt": lists, "mine.l": "", "mine.c": PRINT.format('"kept"')}).prints() == "kept"


def test_a_configure_script_that_gives_up_on_the_prefix_with_no_error_is_run_without(app):
    script = '#!/bin/sh\n[ $# = 0 ] || { echo "Unidentified argument $1" && exit; }\necho mine: >Makefile\n'
    assert app.build({"configure": script, "mine.c": PRINT.format('"made"')}).prints() == "made"
