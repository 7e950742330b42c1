"""A patched file must be one that a kernel loads. QEMU would run some that it does not."""

import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.builder.release import patching
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from support.apps import write

CHANGES = [["--force-rpath", "--set-rpath", 200 * "/a"], ["--set-interpreter", 50 * "/b"], ["--add-needed", "libc.so"]]


def program(folder, *flags):
    command = ["arm-linux-gnueabihf-gcc", *flags, "-xc", "-", "-o", folder / "program"]
    subprocess.run(command, input=b"int main(void) { return 0; }", check=True)
    return folder / "program"


@pytest.mark.parametrize(("flag", "kind", "address"), [("-no-pie", "EXEC", 0x10000), ("-pie", "DYN", 0)])
def test_a_program_keeps_its_type_and_its_lowest_address(tmp_path, flag, kind, address):
    path = program(tmp_path, flag)
    patching.patch(path, CHANGES)
    assert f"file type is {kind}" in subprocess.check_output(["readelf", "--segments", path], text=True)
    assert min(each.address for each in patching.segments(path) if each.kind == "LOAD") == address


def test_a_patchelf_that_moves_a_program_down_is_caught(tmp_path, monkeypatch):
    path = program(tmp_path, "-no-pie")
    as_it_was = (
        r"""for file; do :; done; [ "$1" = --version ] || printf '\2' | dd of="$file" bs=1 seek=16 conv=notrunc"""
    )
    write(tmp_path, {"bin/patchelf": f'#!/bin/sh\n{as_it_was}\nexec /usr/bin/patchelf "$@"\n'})
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:/usr/bin:/bin")
    with pytest.raises(CrossfleetError, match="has damaged program: it has moved to a lower address"):
        patching.patch(path, CHANGES[:1])


def test_a_file_that_patchelf_refuses_is_named(tmp_path):
    path = program(tmp_path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(CrossfleetError, match=r"^program cannot be made to load.*patchelf failed.*not whole"):
        patching.patch(path, CHANGES)
