"""What a supervised command may see and write, and what its log then says."""

import os
import random
import subprocess
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder import supervisor
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.supervisor import AccessKind, PathRule, Supervisor
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.builds import SUPPORT
from support.apps import write


@pytest.fixture
def run(tmp_path, tmp_path_factory):
    write(tmp_path, {"own/file": "own", "tools/file": "tool", "tools/private/file": "secret", "other/file": "secret"})
    found = Supervisor.prepare(SUPPORT / "supervise.c", tmp_path_factory.getbasetemp(), tmp_path / "logs")
    rules = {"own": PathRule.LOGGED, "tools": PathRule.READ_ONLY, "tools/private": PathRule.HIDDEN}
    rules = supervisor.system_rules() | {tmp_path / name: rule for name, rule in rules.items()}

    def running(script, machine=""):
        command = [*found.command(rules, "test", machine), "/bin/sh", "-c", script]
        return subprocess.run(command, cwd=tmp_path / "own", env={"PATH": "/usr/bin"}, capture_output=True, text=True)

    running.accesses = found.accesses
    running.sources_by_file = found.sources_by_file
    running.makings = found.makings
    return running


def test_no_way_of_writing_a_path_leads_to_a_hidden_file(run, tmp_path):
    chance = random.Random(23)
    for name in ("own", "tools", "other"):
        (tmp_path / f"own/to_{name}").symlink_to(f"../{name}")
    (tmp_path / "own/to_private").symlink_to(tmp_path / "tools/private")
    steps = ["..", "..", ".", "", "own", "tools", "private", "other", "to_own", "to_tools", "to_other", "to_private"]
    paths = ["/".join([".", *chance.choices(steps, k=chance.randint(0, 6)), "file"]) for _ in range(4000)]
    paths = sorted({path for path in paths if (tmp_path / "own" / path).exists()})
    paths += [f"{tmp_path}/own/{path}" for path in paths]
    expected = [(tmp_path / "own" / path).read_text().replace("secret", "") for path in paths]
    said = run(f"for path in {' '.join(paths)}; do line=; read -r line <$path; echo $line; done").stdout
    assert (said.splitlines(), set(expected)) == (expected, {"own", "tool", ""})


@pytest.mark.parametrize(
    "script",
    [
        "echo >../other/file",
        "echo >../tools/file",
        "echo >../new",
        "rm ../tools/file",
        "mv file ../tools/new",
        "mkdir ../other/new",
        "chmod 0 ../tools/file",
        "ln -s ../other/new link && echo >link",
    ],
)
def test_nothing_is_written_outside(run, tmp_path, script):
    def outside():
        paths = [path for path in tmp_path.rglob("*") if path.relative_to(tmp_path).parts[0] not in ("own", "logs")]
        return {path: path.stat().st_ctime_ns for path in paths}

    before = outside()
    assert (run(script).returncode != 0, outside()) == (True, before)


def test_the_log_has_the_sources_for_which_each_file_was_read(run, tmp_path):
    run("echo >h.h; echo '#include \"h.h\"' >a.c; echo '#include \"a.c\"' >b.cpp; echo >c.c; gcc -E a.c b.cpp c.c")
    found = {Path(file).name: {Path(each).name for each in own} for file, own in run.sources_by_file().items()}
    assert found == {"h.h": {"a.c", "b.cpp"}, "a.c": {"a.c", "b.cpp"}, "b.cpp": {"b.cpp"}, "c.c": {"c.c"}}


def test_the_log_has_what_was_made_from_each_file(run):
    run("cp file copy; sed -i s/o/O/ copy; wc copy; sort file copy >both")
    found = {(it.program, Path(it.output).name, Path(it.input).name) for it in run.makings()}
    assert found == {
        *(("cp", "copy", "file"), ("sed", "copy", "copy"), ("wc", "", "copy")),
        *(("sort", "both", "file"), ("sort", "both", "copy")),
    }


def test_a_programs_threads_make_its_output_together(run):
    script = (
        "import threading as t; it = t.Thread(target=open, args=['file']); it.start(); it.join(); open('made', 'w')"
    )
    run(f'python3 -c "{script}"')
    assert [(Path(it.output).name, Path(it.input).name) for it in run.makings()] == [("made", "file")]


def test_the_log_has_who_did_what(run, tmp_path):
    run("cat file; test -e ../other/file; ls .; mkdir -p $PWD/made")
    logged = {(it.use, it.exists, it.program, str(it.path.relative_to(tmp_path))) for it in run.accesses()}
    wanted = [
        (AccessKind.READ, True, "cat", "own/file"),
        (AccessKind.LOOK, False, "sh", "other/file"),
        (AccessKind.LIST, True, "ls", "own"),
    ]
    assert logged >= {*wanted, (AccessKind.WRITE, False, "mkdir", "own/made")}


def test_the_commands_status_and_signals_pass_through(run):
    assert [run(script).returncode for script in ("exit 7", "kill -TERM $$", "sleep 600 & true")] == [7, 143, 0]


def test_a_machine_is_imitated(run):
    assert run("uname -m && chown 4321 file && stat -c %u file", "armv7l").stdout == f"armv7l\n{os.getuid()}\n"


def test_a_folder_on_the_path_brings_its_installation_but_never_a_home(tmp_path, monkeypatch):
    write(tmp_path, dict.fromkeys(("home/bin/own", "home/lib/notes", "pipx/bin/meson", "pipx/lib/meson.py"), ""))
    (tmp_path / "home/bin/meson").symlink_to(tmp_path / "pipx/bin/meson")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"/usr/bin:{tmp_path}/home/bin:{tmp_path}/home:.::/nowhere")
    assert supervisor.tool_folders(tmp_path / "none") == [tmp_path / "home/bin", tmp_path / "pipx"]
