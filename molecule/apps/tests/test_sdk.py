import base64
import gzip
import os
import shlex
import subprocess

import pytest
from support import playbooks

testinfra_hosts = ["ansible://pi3"]

SAMPLE = playbooks.ROOT / "examples/hello/sample.cpp"
PROJECT = f"""
cmake_minimum_required(VERSION 3.16)
project(sample CXX)
find_package(crossfleet REQUIRED)
add_executable(sample "{SAMPLE}")
target_link_libraries(sample crossfleet::hello)
"""


@pytest.fixture(scope="module")
def sdk(scenario):
    """Of the stack that the app `shout` uses."""
    for changed in (True, False):
        done = scenario.play("sdk", "--limit=pi3")
        assert (done.returncode, "changed=0" not in done.stdout) == (0, changed), done.stdout
    return (scenario.output / "sdk/hello-armhf").rename(scenario.work / "moved sdk")


def answer(host, program):
    host.run_expect(
        [0],
        "echo %s | base64 -d | gunzip >sample && chmod +x sample",
        base64.b64encode(gzip.compress(program.read_bytes())).decode(),
    )
    return host.check_output("echo SDK | crossfleet/shout/current/bin/crossfleet-run ./sample")


def test_a_moved_sdk_serves_plain_cmake(sdk, host, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)
    subprocess.run(["cmake", "-Bbuild", "--toolchain", sdk / "toolchain.cmake"], cwd=tmp_path, check=True)
    subprocess.run(["cmake", "--build", "build"], cwd=tmp_path, check=True)
    subprocess.run(["arm-linux-gnueabihf-strip", "build/sample"], cwd=tmp_path, check=True)
    assert answer(host, tmp_path / "build/sample") == "Hello, SDK!"


def test_a_moved_sdk_serves_pkg_config(sdk, host, tmp_path):
    env = os.environ | {"PKG_CONFIG_LIBDIR": str(sdk / "lib/pkgconfig")}
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "hello"], env=env, text=True)
    subprocess.run(["arm-linux-gnueabihf-g++", "-s", SAMPLE, *shlex.split(flags)], cwd=tmp_path, check=True)
    assert answer(host, tmp_path / "a.out") == "Hello, SDK!"


@pytest.mark.parametrize(
    ("name", "text", "commands"),
    [
        ("Makefile", "CXXFLAGS = -O1\nLDLIBS = -lhello\nsample: sample.cpp\n", "make"),
        (
            "meson.build",
            "project('p', 'cpp')\nexecutable('sample', 'sample.cpp', dependencies: dependency('hello'))\n",
            'meson setup --cross-file "$MESON_CROSS_FILE" build && ninja -C build && cp build/sample .',
        ),
    ],
)
def test_a_moved_sdks_environment_serves_make_and_meson(sdk, host, tmp_path, name, text, commands):
    (tmp_path / name).write_text(text)
    (tmp_path / "sample.cpp").write_text(SAMPLE.read_text())
    (tmp_path / "sdk").symlink_to(sdk)  # Make cannot take a path with a space
    script = f'. sdk/environment.sh && {commands} && "$STRIP" sample'
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, check=True)
    assert answer(host, tmp_path / "sample") == "Hello, SDK!"
