"""Several builders, which reach each other only through SSH."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import playbooks
from support.builds import HELLO, Builder, warm_builder
from support.farm import farm
from support.sandbox import sandboxes

pytestmark = pytest.mark.long

COMPILER = "arm-linux-gnueabihf-g++"


@pytest.fixture
def builder(tmp_path_factory, tmp_path):
    """It has the sources and has built nothing."""
    new = Builder(tmp_path)
    new.variables["crossfleet_offline_dir"] = warm_builder(tmp_path_factory).cache / "sources"
    shutil.copy(warm_builder(tmp_path_factory).folder / "crossfleet.lock", tmp_path)
    return new


def build(builder, inventory):
    done = playbooks.run("build", inventory, cwd=builder.folder, **builder.variables)
    assert done.returncode == 0, done.stdout
    return " ".join(done.stdout.split())


def with_compiler(script):
    return {"files": {f"usr/local/bin/{COMPILER}": f"#!/bin/sh\n{script}\n"}}


def compiled(said):
    return {name: int(count) for name, count in re.findall(r"(\w+) compiled (\d+) files", said)}


def test_workers_share_the_compiling_and_the_bytes_stay_the_same(builder, tmp_path, tmp_path_factory):
    noting = with_compiler(f'ps -o args= -C distccd >>/home/board/daemons; exec /usr/bin/{COMPILER} "$@"')
    newer = with_compiler("echo 'g++ (Other) 99.1'")
    with farm(tmp_path, one=noting, two={}, newer=newer) as (hosts, inventory):
        said = build(builder, inventory)
        left = [host.run("pgrep -x distccd", check=False).stdout for host in hosts.values()]
    assert list(compiled(said)) == ["one", "two"]
    assert 0 not in compiled(said).values()
    assert set(re.findall(r"--listen=(\S+)", (hosts["one"].home / "daemons").read_text())) == {"127.0.0.1"}
    assert "The worker newer is left out of the farm: its compiler is g++ (Other) 99.1" in said
    assert (left, subprocess.getoutput(f"pgrep -f '[c]rossfleet-ended.*{tmp_path}'")) == ([""] * 3, "")
    assert builder.archive.read_bytes() == warm_builder(tmp_path_factory).archive.read_bytes()


def test_nothing_reaches_a_worker_but_through_ssh(builder, tmp_path):
    with farm(tmp_path, shut={"sshd": "AllowTcpForwarding no"}) as (_, inventory):
        assert compiled(build(builder, inventory)) == {"shut": 0}


def test_a_first_builder_that_is_remote_reaches_its_workers(builder, tmp_path, tmp_path_factory):
    with farm(tmp_path, is_first_remote=True, one={}) as (hosts, inventory):
        shutil.copytree(builder.variables["crossfleet_offline_dir"], hosts["first"].home / "sources")
        builder.variables |= {"crossfleet_cache_dir": "~/cache", "crossfleet_offline_dir": "~/sources"}
        assert compiled(build(builder, inventory))["one"] > 0
    assert builder.archive.read_bytes() == warm_builder(tmp_path_factory).archive.read_bytes()


def test_a_worker_that_dies_in_a_compile_does_not_fail_the_build(builder, tmp_path):
    dying = with_compiler(
        f'[ "$1" = --version ] && exec /usr/bin/{COMPILER} "$1"\ntouch /home/board/died\nkill -KILL 0'
    )
    with farm(tmp_path, frail=dying) as (hosts, inventory):
        said = build(builder, inventory)
    assert (hosts["frail"].home / "died").exists()
    assert (compiled(said), builder.archive.exists()) == ({"frail": 0}, True)


def test_a_builder_over_ssh_and_a_worker_that_is_down(builder, tmp_path, tmp_path_factory):
    warm = warm_builder(tmp_path_factory)
    with sandboxes(tmp_path / "hosts", 2) as hosts:
        shutil.copytree(warm.cache / "sources", hosts[0].home / "cache/sources")
        hosts[1].stop()
        python = Path("/usr/bin/python3").resolve()
        inventory = hosts.inventory(crossfleet_cache_dir="~/cache", ansible_python_interpreter=str(python))
        inventory.write_text(inventory.read_text().replace('"boards"', '"builders"'))
        builder.variables = HELLO
        said = build(builder, inventory)
        assert len(list(hosts[0].home.glob("cache/store/hello-*"))) == 1
    assert "board1" in said
    assert not builder.cache.exists()
    assert builder.archive.read_bytes() == warm.archive.read_bytes()
