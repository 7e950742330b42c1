"""The build half, through the build playbook and the hello stack."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import tarfile
import time

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator
from support import playbooks
from support.builds import HELLO, Builder, warm_builder
from support.web import serving

LAB = playbooks.ROOT / "inventories/lab"


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    return warm_builder(tmp_path_factory)


@pytest.fixture
def builder(warm, tmp_path):
    return warm.copy(tmp_path)


@pytest.fixture
def checkout(tmp_path):
    return shutil.copytree(playbooks.ROOT / "examples/hello", tmp_path / "my hello")


def test_a_second_run_changes_nothing(warm):
    done = warm.build()
    assert "changed=0" in done.stdout
    assert "crossfleet.arm.hello" not in done.stdout


def test_the_distribution_is_whole(warm, tmp_path):
    bill = (warm.dist / "hello-armhf.cdx.json").read_text()
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(bill) is None
    parts = {part["name"] for part in json.loads(bill)["components"]}
    assert parts == {"debian", "hello", "doctest", "libatomic1", "libc6", "libstdc++6", "libgcc-s1"}

    manifest = json.loads((warm.dist / "hello-armhf.json").read_text())
    assert (manifest["needs"]["libraries"], manifest["needs"]["cpu_features"]) == ({}, ["neon", "vfpv3"])
    assert {f"licenses/{name}" for name in ("hello/LICENSE", "doctest/LICENSE.txt", "runtime/glibc")} < set(
        manifest["files"]
    )
    with tarfile.open(warm.archive) as tar:
        assert tar.getnames() == ["hello-dist", *(f"hello-dist/{name}" for name in manifest["files"])]
    subprocess.run(["tar", "-xf", warm.archive], cwd=tmp_path, check=True)
    subprocess.run(
        ["shellcheck", "env.sh", "bin/crossfleet-run", "bin/crossfleet-c++"], cwd=tmp_path / "hello-dist", check=True
    )


@pytest.mark.long
def test_an_offline_build_elsewhere_gives_the_same_bytes(warm, tmp_path):
    warm.build(playbook="gather")
    fresh = Builder(tmp_path)
    offline = {"crossfleet_offline_dir": tmp_path / "carried", "crossfleet_debian_mirror": "file:///nonexistent"}

    assert "lacks the packages of Debian" in " ".join(fresh.build(fails=True, **offline).stdout.split())
    shutil.copytree(warm.folder / "out/sources", tmp_path / "carried", ignore=shutil.ignore_patterns("*[0-9a-f]"))
    assert "doctest 2.4.9, or has a damaged copy" in " ".join(fresh.build(fails=True, **offline).stdout.split())
    assert fresh.entries() == []

    shutil.copytree(warm.folder / "out/sources", tmp_path / "carried", dirs_exist_ok=True)
    # Two runs at once, on one cache.
    runs = [fresh.start(crossfleet_jobs=jobs, **offline) for jobs in (1, 5)]
    assert [run.wait() for run in runs] == [0, 0]
    assert fresh.entries() == warm.entries()
    for name in ("hello-armhf.tar.gz", "hello-armhf.json", "hello-armhf.cdx.json"):
        assert (fresh.dist / name).read_bytes() == (warm.dist / name).read_bytes()


def test_check_mode_tells_and_changes_nothing(tmp_path):
    fresh = Builder(tmp_path)
    done = fresh.build("--check")
    assert "Would build: runtime, doctest, hello" in done.stdout
    assert "Would pack: hello-armhf" in done.stdout
    assert list(tmp_path.iterdir()) == []


def test_a_patch_saved_on_windows_rebuilds_only_its_library(builder, tmp_path):
    patch = "--- a/sample.cpp\n+++ b/sample.cpp\n@@ -1,2 +1,3 @@\n #include <hello.hpp>\n+// mine\n \n"
    (tmp_path / "my.patch").write_bytes(patch.replace("\n", "\r\n").encode("utf-8-sig"))
    before = builder.entries()
    builder.build(crossfleet_sources={"hello": {"patches": ["my.patch"]}})
    assert [entry.split("-")[0] for entry in set(builder.entries()) - set(before)] == ["hello"]
    with tarfile.open(builder.archive) as tar:
        assert b"<hello.hpp>\n// mine\n" in tar.extractfile("hello-dist/sample.cpp").read()


def test_a_failed_build_shows_its_first_error_and_keeps_the_old_archive(builder, checkout):
    (checkout / "tests/greeting.cpp").write_text("int broken() { return missing_name; }\n")
    before = builder.entries(), builder.archive.read_bytes()
    done = builder.build(fails=True, crossfleet_sources={"hello": {"path": checkout}})
    assert "tests/greeting.cpp:1:23: error: 'missing_name' was not declared" in done.stdout
    assert f"The full log is {builder.cache}/logs/hello-" in done.stdout
    assert (builder.entries(), builder.archive.read_bytes()) == before


def test_a_batch_that_does_not_compile_is_built_file_by_file(builder, checkout):
    # The planner does not read assembly code, where this label comes twice.
    (checkout / "tests/greeting.cpp").write_text('void first() { asm("label:"); }\n')
    (checkout / "tests/runtime.cpp").write_text('void second() { asm("label:"); }\n')
    tarball = shutil.make_archive(checkout, "gztar", checkout.parent, checkout.name)
    builder.build(crossfleet_sources={"hello": {"path": tarball}})
    assert "== compiling again, file by file" in builder.newest_log("hello")


def test_a_file_outside_the_batch_keeps_its_place_in_the_order_of_static_objects(builder, checkout):
    """Boost.Test runs tests in that order."""
    for name, start in {"greeting": "", "last": "#define ALONE\n"}.items():
        with (checkout / f"tests/{name}.cpp").open("a") as stream:
            stream.write(f'{start}#include <cstdio>\nint made_{name} = std::puts("{name}");\n')
    with (checkout / "CMakeLists.txt").open("a") as stream:
        stream.write("target_sources(hello_tests PRIVATE tests/last.cpp)\n")
    builder.build(crossfleet_sources={"hello": {"path": checkout}})
    assert "batches/hello_tests-greeting" in builder.newest_log("hello")
    assert "tests/last.cpp.o" in builder.newest_log("hello")
    shutil.unpack_archive(builder.archive, builder.folder / "unpacked")
    [program] = builder.folder.glob("unpacked/*/bin/hello_tests")
    command = ["qemu-arm-static", "-L", "/usr/arm-linux-gnueabihf", program, "--no-run"]
    assert subprocess.check_output(command, text=True).split() == ["greeting", "last"]


@pytest.mark.long
def test_without_tuning_nothing_is_batched(warm, builder):
    assert "batches/hello_tests" in warm.newest_log("hello")
    builder.build(crossfleet_tuning="no")
    assert "tests/greeting.cpp.o" in builder.newest_log("hello")


def test_a_killed_build_publishes_nothing_and_resumes(builder, checkout, tmp_path):
    # The install step reports its process group, the job's, and then waits.
    pause = f"cd {tmp_path}; [ -e group ] || (cut -d' ' -f5 /proc/self/stat >g && mv g group && sleep 600)"
    with (checkout / "CMakeLists.txt").open("a") as stream:
        stream.write(f"install(CODE [=[execute_process(COMMAND sh -c [[{pause}]])]=])\n")
    before, sources = builder.entries(), {"hello": {"path": checkout}}
    run = builder.start(crossfleet_sources=sources)
    while not (tmp_path / "group").exists():
        assert run.poll() is None
        time.sleep(0.1)
    os.killpg(int((tmp_path / "group").read_text()), signal.SIGKILL)
    assert run.wait() != 0
    assert builder.entries() == before

    shutil.rmtree(builder.cache / "work/armhf/hello.objects")  # which a pinned source does not keep
    builder.build(crossfleet_sources=sources)
    assert len(builder.entries()) == len(before) + 1
    assert "cache_miss" not in builder.newest_log("hello", "ccache")


def test_a_shared_store_spares_a_new_builder_all_but_a_damaged_entry(warm, tmp_path):
    with serving(tmp_path / "shared") as url:
        warm.build(crossfleet_shared_store=url, crossfleet_shared_store_writable=True)
        [damaged] = (tmp_path / "shared").glob("runtime-*")
        damaged.write_bytes(damaged.read_bytes()[:1000])
        fresh = Builder(tmp_path)
        done = fresh.build(crossfleet_shared_store=url)
    assert f"{damaged.name} is not used" in " ".join(done.stdout.split())
    assert [log.name.split("-")[0] for log in (fresh.cache / "logs").iterdir()] == ["runtime"]
    assert fresh.archive.read_bytes() == warm.archive.read_bytes()
    assert damaged.stat().st_size == 1000, "a store that is not writable stays as it is"


@pytest.mark.usefixtures("with_fallbacks")
@pytest.mark.long
def test_a_signed_store_gets_your_own_code_only_if_you_ask(builder, checkout, tmp_path):
    shared, key = tmp_path / "shared", tmp_path / "key"
    shared.mkdir()
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (checkout / "secret.txt").write_text("mine")
    reader = {
        "crossfleet_sources": {"hello": {"path": checkout}},
        "crossfleet_shared_store": shared,
        "crossfleet_shared_store_public_keys": (tmp_path / "key.pub").read_text(),
    }
    writer = reader | {"crossfleet_shared_store_writable": True, "crossfleet_shared_store_signing_key": key}

    done = builder.build(**writer)
    assert "may hold your own code or models: hello-" in done.stdout
    assert sorted(path.name.split("-")[0] for path in shared.iterdir()) == ["doctest"] * 2 + ["runtime"] * 2

    builder.build(**writer, crossfleet_shared_store_own=True)
    [signature] = shared.glob("doctest-*.sig")
    signature.unlink()
    # The new builder must now build doctest, whose suite its mirror lacks.
    # The other downloads are the runtime's packages, which it must not need.
    [source] = filter(tarfile.is_tarfile, (builder.cache / "sources").iterdir())
    (tmp_path / "site/file").mkdir(parents=True)
    shutil.copy(source, tmp_path / "site/file" / hashlib.sha1(source.read_bytes()).hexdigest())
    (tmp_path / "fresh").mkdir()
    fresh = Builder(tmp_path / "fresh")
    shutil.copy(builder.folder / "crossfleet.lock", fresh.folder)
    with serving(tmp_path / "site") as url:
        done = fresh.build(**reader, crossfleet_debian_mirror=url, crossfleet_debian_snapshot=url)
    assert "it has no signature" in " ".join(done.stdout.split())
    assert [log.name.split("-")[0] for log in (fresh.cache / "logs").iterdir()] == ["doctest"]
    assert fresh.archive.read_bytes() == builder.archive.read_bytes()


def test_the_store_is_listed_and_pruned(builder):
    entries = builder.entries()
    done = builder.build(playbook="store", crossfleet_store_max_size="1MB")
    assert all(entry in done.stdout for entry in entries)
    assert 0 < len(builder.entries()) < len(entries)


@pytest.mark.parametrize(
    ("inventory", "variables", "message"),
    [
        (",", HELLO, "The inventory has no boards"),
        (LAB, {"crossfleet_stack": "hello"}, "nearest known one is 'crossfleet_stacks'"),
        (LAB, {"crossfleet_wave_size": "some"}, "crossfleet_wave_size"),
    ],
)
def test_a_bad_inventory_stops_before_anything(tmp_path, inventory, variables, message):
    done = playbooks.run("site", inventory, cwd=tmp_path, crossfleet_cache_dir=tmp_path / "cache", **variables)
    assert done.returncode != 0
    assert message in done.stdout
    assert list(tmp_path.iterdir()) == []
