"""Only inputs are shipped, private ones only if the user names them, and the run says why."""

import json
import subprocess
from pathlib import Path

import pytest
from support.apps import PRINT, AppBuilder, commit
from support.models import TANH

CMAKE = """cmake_minimum_required(VERSION 3.16)
project(mine C)
add_executable(mine main.c)
target_compile_definitions(mine PRIVATE SOURCE="${CMAKE_SOURCE_DIR}" BUILD="${CMAKE_BINARY_DIR}")
"""
SCRIPT = "#!/bin/sh\necho ready\n"
PRIVATE = {
    ".env": "TOKEN=SECRET",
    ".config/token": "SECRET",
    "data/.netrc": "password SECRET",
    "data/deploy": "-----BEGIN OPENSSH PRIVATE KEY-----\nSECRET\n",
    "data/account.json": '{"private_key": "-----BEGIN PRIVATE KEY-----\\nSECRET"}',
    "data/client.p12": "\0SECRET",
    "data/pi7.yml": "$ANSIBLE_VAULT;1.1;AES256\nSECRET",
    "data/inline.yml": "wifi: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  SECRET",
    "data/innocent": Path("../.env"),
    "vault_pass.txt": "SECRET",
    "host_vars/pi7.yml": "wifi: SECRET",
    "staging": "pi7 ansible_host=SECRET",
    "boards.ini": "[boards]\nSECRET",
}
SOURCES = dict.fromkeys(("old.cpp", "data/kernel.cu", "data/old.c~", "tool.rs", "data/table.ipp"), "SECRET")


@pytest.fixture
def app(tmp_path, tmp_path_factory):
    builder = AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")
    builder.variables["ansible_inventory_sources"] = [str(builder.project / "boards.ini")]
    return builder


@pytest.mark.parametrize("named", ['SOURCE "/.."', "SOURCE", 'BUILD "/.."', 'BUILD "/../.."', 'SOURCE "/data/"'])
def test_a_folder_that_a_program_names_brings_only_its_data(app, named):
    beside = {"../.netrc": "SECRET", "../.vault_pass": "SECRET", "../taxes.txt": "SECRET", "deploy.py": "SECRET"}
    files = {"CMakeLists.txt": CMAKE, "main.c": PRINT.format(named), "data/words.txt": "plum"}
    built = app.build(files | PRIVATE | SOURCES | beside)
    assert (built.holding("SECRET"), built.holding("plum")) == ([], ["words.txt"])
    assert "are shipped since its programs name them: data/words.txt." in built.said
    assert "data/deploy (a private key)" in built.said


def test_ready_programs_come_without_what_is_ignored_or_private(app):
    app.write({"mine": SCRIPT, ".gitignore": "notes.txt\n", "notes.txt": "SECRET", "helper.py": "plum"})
    commit(app.project)
    built = app.build(PRIVATE | SOURCES, build="none")
    assert (built.holding("SECRET"), built.holding("plum")) == ([], ["helper.py"])
    assert "boards.ini (Ansible's)" in built.said
    named = app.build(build="none", inputs=[".config/token", "notes.txt", "old.cpp"])
    assert sorted(named.holding("SECRET")) == ["notes.txt", "old.cpp", "token"]


@pytest.mark.parametrize("name", [".env", "model.bin"])
def test_a_ready_script_that_names_what_stays_behind_stops(app, name):
    app.write({"mine": f'#!/bin/sh\ncat "$(dirname "$0")/{name}"\n', ".gitignore": "*.bin\n", name: "plum"})
    commit(app.project)
    assert f"inputs: [{name}]" in app.build(build="none").error
    assert app.build(build="none", inputs=name).holding("plum") == [name]


def test_a_folder_in_files_keeps_back_what_is_private(app):
    app.write({"mine": SCRIPT, "data/words.txt": "plum", "data/kernel.c": "plum", **PRIVATE})
    built = app.build(build="none", exclude="data", files="data")
    assert (built.holding("SECRET"), built.holding("plum")) == ([], ["kernel.c", "words.txt"])
    assert "name it in the app's files" in built.said


@pytest.mark.parametrize("path", ['SOURCE "/.env"', 'SOURCE "/.config/token"', 'SOURCE "/data/deploy"'])
def test_a_program_that_names_a_private_file_stops_until_the_user_does(app, path):
    name = path.split('"')[1][1:]
    error = app.build({"CMakeLists.txt": CMAKE, "main.c": PRINT.format(path), **PRIVATE}).error
    assert f"inputs: [{name}]" in error
    assert app.build(inputs=name).holding("SECRET") == [Path(name).name]
    assert app.build(exclude=name).holding("SECRET") == []


def test_a_key_that_only_the_build_needs_stays_behind(app):
    files = {"CMakeLists.txt": CMAKE, "main.c": PRINT.format('SOURCE "/.."'), "../.keys/a": "SECRET", **PRIVATE}
    assert app.build(files, inputs=[".env", "data/deploy", "../.keys"]).holding("SECRET") == []


def test_tests_take_along_no_private_file_and_no_source(app):
    rules = CMAKE + "enable_testing()\nadd_test(NAME reads COMMAND mine ${CMAKE_SOURCE_DIR}/sample.c)\n"
    files = {"CMakeLists.txt": rules, "main.c": PRINT.format('"hello"'), "sample.c": "plum", "data/words.txt": "plum"}
    built = app.build(files | PRIVATE | SOURCES, checks="ctest")
    tests = app.output / "dist/mine-armhf.tests.tar.gz"
    assert (built.holding("SECRET", tests), built.holding("plum", tests)) == ([], ["words.txt", "sample.c"])


def test_what_is_installed_is_shipped_and_each_file_once(app):
    rules = CMAKE + "install(TARGETS mine)\ninstall(FILES .env model.bin DESTINATION share)\n"
    rules += 'install(CODE "file(CREATE_LINK mine \\$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin/other SYMBOLIC)")\n'
    main = "#include <stdio.h>\nint main(int count, char **words) {\n"
    main += 'puts(fopen(SOURCE "/model.bin", "r") ? words[0] : BUILD "/../model.bin"); }'
    app.write({"CMakeLists.txt": rules, "main.c": main, ".env": "SECRET", "model.bin": "plum"})
    built = app.build(files="model.bin")
    assert (built.holding("SECRET"), built.holding("plum"), built.holding("/../model.bin")) == (
        [".env"],
        ["model.bin"],
        ["mine"],
    )
    assert ((built.folder / "files/model.bin").read_text(), built.prints("other")) == ("plum", "libexec/other")


def test_what_is_not_shipped_of_a_named_package_is_said(app):
    files = {"CMakeLists.txt": CMAKE, "main.c": PRINT.format('"hello"')}
    built = app.build(files, packages=["python3", "tree", "zlib1g-dev", "libbz2-1.0"])
    assert "Nothing is shipped of python3" in built.said
    assert "tree (/usr/bin/tree)" in built.said
    assert "No library of zlib1g-dev is shipped" in built.said
    assert ((built.folder / "lib/libbz2.so.1.0").exists(), "libbz2" in built.said) == (True, False)


def test_a_plugin_and_a_helper_that_a_program_names_are_shipped_ready_to_run(app):
    rules = CMAKE + "add_executable(helper helper.c)\nadd_library(plugin MODULE plugin.c)\ninstall(TARGETS mine)\n"
    main = "#include <dlfcn.h>\n#include <stdio.h>\nint main(void) {\n"
    main += 'char *word = dlsym(dlopen(BUILD "/libplugin.so", RTLD_NOW), "word");\n'
    main += 'printf("%s %d", word, !fopen(BUILD "/helper", "r")); }'
    files = {"helper.c": PRINT.format('"quince"'), "plugin.c": 'char word[] = "plum";'}
    built = app.build({"CMakeLists.txt": rules, "main.c": main, **files})
    assert (built.prints(), built.holding("quince"), built.holding(".debug_info")) == ("plum 0", ["helper"], [])


def test_data_is_not_taken_for_code_by_its_ending(app):
    rules = CMAKE + "enable_testing()\nadd_test(NAME reads COMMAND mine)\n"
    data = {"etc/conf.d/10.conf": "plum", "etc/header.inc": "plum", "etc/table.def": "// SECRET", "etc/a.c": "SECRET"}
    main = '#include "etc/table.def"\n' + PRINT.format('SOURCE "/etc"')
    built = app.build({"CMakeLists.txt": rules, "main.c": main, **data}, checks="ctest")
    for archive in (built.archive, app.output / "dist/mine-armhf.tests.tar.gz"):
        assert (built.holding("plum", archive), built.holding("SECRET", archive)) == (["10.conf", "header.inc"], [])
    assert "etc/a.c (source code), etc/table.def (source code)" in built.said


def test_a_link_does_not_bring_what_lies_in_a_hidden_folder(app):
    rules = CMAKE + "enable_testing()\nadd_test(NAME reads COMMAND mine)\n"
    files = {"aws": Path("../.aws"), "again": app.home / ".aws", "../.aws/credentials": "SECRET"}
    files |= {"token": Path("../.config/gh/hosts.yml"), "../.config/gh/hosts.yml": "SECRET", "main.c.save": "SECRET"}
    built = app.build({"CMakeLists.txt": rules, "main.c": PRINT.format("SOURCE"), **files}, checks="ctest")
    assert (built.holding("SECRET"), built.holding("SECRET", app.output / "dist/mine-armhf.tests.tar.gz")) == ([], [])


def test_a_key_that_the_build_has_made_must_be_installed(app):
    rules = CMAKE + 'file(WRITE ${CMAKE_BINARY_DIR}/device.key "SECRET")\n'
    error = app.build({"CMakeLists.txt": rules, "main.c": PRINT.format('BUILD "/device.key"')}).error
    assert "name BUILD/device.key, which is a private key" in error
    assert "To ship it, install it" in error


@pytest.mark.parametrize(
    ("named", "passes"), [('"plum"', True), ('PREFIX "/share"', False), ('"/proc/self/exe"', False)]
)
def test_a_program_that_finds_files_by_its_path_fails_where_that_is_too_long(app, named, passes):
    rules = CMAKE + 'target_compile_definitions(mine PRIVATE PREFIX="${CMAKE_INSTALL_PREFIX}")\n'
    built = app.build({"CMakeLists.txt": rules, "main.c": PRINT.format(named)})
    release = built.folder.rename(built.folder.with_name("long" * 30))
    (release / "bin/crossfleet-run").write_text(SCRIPT)  # this machine cannot start the board's loader
    loads = ["env", f"CROSSFLEET_RELEASE={release}", "sh", release / ".crossfleet/loads.sh"]
    done = subprocess.run(loads, capture_output=True, text=True)
    assert (done.returncode == 0, "libexec/mine would not find" in done.stdout) == (passes, not passes)


def test_a_model_that_no_stack_would_take_stops_the_run(app):
    app.write({"mine": SCRIPT, "../m.yml": json.dumps(TANH)})
    model = {"file": str(app.home / "m.yml")}
    stopped = app.build(build="none", variables={"crossfleet_models": {"m": model}})
    assert "crossfleet_models.m would be neither shipped nor checked" in stopped.error
    for_others = app.build(build="none", variables={"crossfleet_models": {"m": model | {"stacks": "tflite"}}})
    assert (for_others.error, "The model m is not checked" in for_others.said) == ("", True)


@pytest.mark.parametrize("build", ["data", "none"])
def test_an_app_of_data_is_its_folder_and_no_more(app, build):
    built = app.build({"net.tflite": "weights", "labels/en.txt": "cat", "id_rsa": ""}, build=build)
    assert sorted(str(path.relative_to(built.folder)) for path in built.folder.rglob("*")) == [
        *("labels", "labels/en.txt", "net.tflite")
    ]


def test_a_script_that_cannot_run_is_not_taken_for_data(app):
    assert "no script that starts with #!" in app.build({"start.sh": "echo"}, build="none").error


def test_a_udev_rule_that_the_project_installs_gets_the_line_to_add(app):
    rules = "install:\n\tinstall -D -m644 9-a.rules $(DESTDIR)/lib/udev/rules.d/9-a.rules\n"
    rules += "\tinstall -D mine $(DESTDIR)/usr/bin/mine\n"
    built = app.build({"Makefile": f"all: mine\n{rules}", "mine.c": "int main(void) {}", "9-a.rules": "# none"})
    assert "system: {files: {/etc/udev/rules.d/9-a.rules: {template: 9-a.rules}}}" in built.said
