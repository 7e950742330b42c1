import json
import shlex
import subprocess
from pathlib import Path

import pytest
from support.apps import write

PI_OS = ["pios11", "pios12", "pios13"]
PROJECTS = Path(__file__).parents[1] / "projects"
MANUAL = Path(__file__).parents[3] / "docs/targets.md"


def ssh(scenario, board, command, **options):
    line = ["ssh", "-F", scenario.work / "cache/lab/ssh_config", board, command]
    return subprocess.run(line, check=False, capture_output=True, **options)


def verdicts(board, stack):
    return {name: check["verdict"] for name, check in board["stacks"][stack]["checks"].items()}


@pytest.mark.parametrize("name", [*PI_OS, "debian13", "pi0"])
def test_hello_and_an_app_pass_and_the_board_compiles_the_sample(scenario, name):
    board = scenario.report()[name]
    assert (board["status"], board["target"]) == ("passed", "armv6" if name == "pi0" else "armhf")
    assert set(verdicts(board, "hello").values()) == {"passed"}
    assert set(verdicts(board, "walk").values()) == {"passed"}


@pytest.mark.parametrize("name", ["pios12", "pios13"])
def test_the_app_crashes_on_the_c_plus_plus_library_of_pi_os_whose_versions_suffice(scenario, name):
    on_the_boards_own = "cd /tmp && r=~/crossfleet/walk/current && /lib/ld-linux-armhf.so.3 --inhibit-rpath '' "
    done = ssh(scenario, name, on_the_boards_own + "--library-path /usr/lib/arm-linux-gnueabihf:$r/lib $r/libexec/walk")
    assert b"not found" not in done.stderr
    assert b"Segmentation fault" in done.stderr or b"Aborted" in done.stderr, done


@pytest.mark.parametrize("compiler", ["crossfleet-c++ walk.cpp", "g++ walk.cpp $(pkg-config --cflags --libs hello)"])
@pytest.mark.parametrize("name", [*PI_OS, "debian13"])
def test_a_program_compiled_on_the_board_has_the_releases_layouts(scenario, name, compiler):
    start = "cd $(mktemp -d) && cat >walk.cpp && . ~/crossfleet/hello/current/env.sh"
    compile_and_run = f"{start} && {compiler} -std=c++17 -o walk && ./walk"
    done = ssh(scenario, name, compile_and_run, input=(PROJECTS / "walk/walk.cpp").read_text(), text=True)
    assert done.stdout == "Hello, b! 2 entries, 32-bit time\n", done.stderr


def test_an_app_with_libsystemd_runs_on_a_tk1(scenario):
    assert scenario.report()["tk1"]["status"] == "passed"
    files = json.loads((scenario.output / "dist/journal-armhf.json").read_text())["files"]
    assert any("libgcrypt" in name for name in files)


def test_an_app_with_packages_is_refused_on_a_zero_and_the_rest_carry_on(scenario, tmp_path):
    boards = scenario.site(tmp_path, "--limit=pi0,tk1", crossfleet_stacks="journal")
    assert (boards["pi0"]["status"], boards["tk1"]["status"]) == ("refused", "passed")
    assert "cannot run on the ARMv6" in boards["pi0"]["reason"]


def test_a_library_in_the_cuda_folder_is_found(scenario, tmp_path):
    app = {"path": PROJECTS / "cuda", "checks": {"run": "cuda", "expect": "CUDA 6050"}}
    app["board_libraries"] = ["libcudart.so.6.5"]
    boards = scenario.site(tmp_path, "--limit=tk1,debian13", crossfleet_apps={"cuda": app}, crossfleet_stacks="cuda")
    assert (boards["tk1"]["status"], boards["debian13"]["status"]) == ("passed", "refused")
    assert "libcudart.so.6.5" in boards["debian13"]["reason"]


def test_packages_with_another_width_of_time_are_refused(scenario):
    app = {"path": PROJECTS / "journal", "packages": ["libsystemd-dev"], "suite": "trixie"}
    done = scenario.play("build", "--limit=debian13", crossfleet_apps={"wide": app}, crossfleet_stacks="wide")
    assert done.returncode != 0
    assert "whose time_t has 64 bits" in " ".join(done.stdout.split())


def copy_as_the_manual_says(scenario, board, folder, base="armhf"):
    [line] = [line for line in MANUAL.read_text().splitlines() if line.startswith("$ ssh BOARD ")]
    archive = folder / "board.tar"
    command = " ".join(shlex.split(line.removeprefix("$ ssh BOARD ").partition(" > ")[0]))
    archive.write_bytes(ssh(scenario, board, command).stdout)
    name = f"copy_of_{board}"
    return {"crossfleet_targets": {name: {"base": base, "sysroot": {"archive": archive}}}, "crossfleet_target": name}


def test_a_copy_of_pi_os_whose_usr_is_merged_is_a_sysroot(scenario, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/CMakeLists.txt").write_text("project(list CXX)\nadd_executable(list list.cpp)\n")
    (tmp_path / "app/list.cpp").write_text(
        '#include <filesystem>\nint main() { for (auto& entry : std::filesystem::directory_iterator("/")) {} }'
    )
    apps = {"list": {"path": tmp_path / "app", "checks": "list"}}
    target = copy_as_the_manual_says(scenario, "pios12", tmp_path)
    boards = scenario.site(tmp_path / "out", "--limit=pios12", crossfleet_apps=apps, crossfleet_stacks="list", **target)
    assert boards["pios12"]["status"] == "passed"


def test_a_copy_of_a_64_bit_pi_is_a_sysroot(scenario, tmp_path):
    target = copy_as_the_manual_says(scenario, "pi5", tmp_path, "arm64")
    assert scenario.site(tmp_path / "out", "--limit=pi5", **target)["pi5"]["status"] == "passed"


def test_a_camera_app_shares_its_pointers_with_the_library_of_a_copied_pi(scenario, tmp_path):
    apps = {"camera": {"path": PROJECTS / "camera/app", "checks": {"run": "camera", "expect": "camera 7 has 2 users"}}}
    target = copy_as_the_manual_says(scenario, "pios12", tmp_path)
    boards = scenario.site(
        tmp_path / "out", "--limit=pios12", crossfleet_apps=apps, crossfleet_stacks="camera", **target
    )
    assert boards["pios12"]["status"] == "passed"


def test_a_soft_float_program_says_nothing_of_what_pi_os_preloads(scenario, tmp_path):
    board = scenario.site(tmp_path, "--limit=pios11", crossfleet_stacks="walk", crossfleet_target="armv6")["pios11"]
    done = ssh(scenario, "pios11", "cd /tmp && ~/crossfleet/walk/current/bin/walk", text=True)
    assert (board["status"], done.returncode, done.stderr) == ("passed", 0, "")


@pytest.mark.parametrize(("function", "verdict"), [("volume", "passed"), ("of_a_later_release", "failed")])
def test_loads_says_whether_a_program_can_use_a_boards_library_that_has_a_runpath(
    scenario, tmp_path, function, verdict
):
    rules = "sound: sound.c\n\tgcc -shared -Wl,-soname,libsound.so.0 -o stub.so stub.c\n\tgcc -o $@ $< stub.so\n"
    sources = {
        "stub.c": f"int {function}(void) {{}}",
        "sound.c": f"int {function}(); int main() {{ return {function}() != 11; }}",
    }
    write(tmp_path / "app", {"Makefile": rules, **sources})
    apps = {"sound": {"path": tmp_path / "app", "board_libraries": "libsound.so.0", "checks": "sound"}}
    board = scenario.site(tmp_path / "out", "--limit=tk1", crossfleet_apps=apps, crossfleet_stacks="sound")["tk1"]
    assert verdicts(board, "sound") == {"loads": verdict, "check_1": verdict}


def test_a_copy_of_debian_13_has_64_bit_time_or_is_refused_by_an_older_compiler(scenario, tmp_path):
    target = copy_as_the_manual_says(scenario, "debian13", tmp_path)
    done = scenario.play(
        "build", "--limit=debian13", crossfleet_output_dir=tmp_path, crossfleet_stacks="hello", **target
    )
    if int(subprocess.check_output(["arm-linux-gnueabihf-g++", "-dumpversion"])) < 14:
        assert "needs a builder with GCC 14" in " ".join(done.stdout.split())
    else:
        assert json.loads((tmp_path / "dist/hello-copy_of_debian13.json").read_text())["needs"]["time_bits"] == 64
