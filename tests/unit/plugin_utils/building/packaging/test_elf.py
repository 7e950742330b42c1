import io
import random
import subprocess

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.toolchain.target import Abi
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.packaging import elf
from elftools.elf.elffile import ELFFile
from support.plans import CATALOG

TARGETS = CATALOG.targets
ABI = Abi(32, "atomic")
ARMHF = "arm-linux-gnueabihf-gcc"
PROGRAM = "#include <math.h>\nint main(int count, char** words) { return exp(count); }"


def built(tmp_path, *command, text=PROGRAM):
    (tmp_path / "a.c").write_text(text)
    subprocess.run([command[0], "a.c", *command[1:], "-o", "a"], cwd=tmp_path, check=True, capture_output=True)
    return (tmp_path / "a").read_bytes()


def compiled(tmp_path, *command, text=PROGRAM, target="armhf"):
    return {"a": elf.read(TARGETS[target], "a", built(tmp_path, *command, text=text))}


def test_needs_come_from_the_binary(tmp_path):
    binaries = compiled(tmp_path, ARMHF, "-mfpu=neon-vfpv4", "-lm", "-Wl,-z,max-page-size=16384")
    needs = elf.needs(binaries, set(), TARGETS["armhf"], ABI, 1)
    assert (needs.machine, needs.bits, needs.float_abi, needs.cpu_architecture) == ("arm", 32, "hard", 7)
    assert (needs.cpu_features, needs.page_alignment, needs.kernel) == (["neon", "vfpv4"], 16384, "3.2.0")
    assert "GLIBC_2.34" in needs.libraries["libc.so.6"]
    assert needs.libraries["libm.so.6"] == ["GLIBC_2.29"]
    assert list(elf.needs(binaries, {"libc.so.6"}, TARGETS["armhf"], ABI, 1).libraries) == ["libm.so.6"]


def test_a_64_bit_binary(tmp_path):
    binaries = compiled(tmp_path, "aarch64-linux-gnu-gcc", "-lm", target="arm64")
    needs = elf.needs(binaries, set(), TARGETS["arm64"], ABI, 1)
    assert (needs.machine, needs.bits, needs.cpu_architecture, needs.cpu_features) == ("aarch64", 64, 8, [])


def test_text_relocations_are_refused(tmp_path):
    binaries = compiled(tmp_path, ARMHF, "-shared", text='__asm__(".text; .word elsewhere");')
    with pytest.raises(CrossfleetError, match="a has text relocations"):
        elf.needs(binaries, set(), TARGETS["armhf"], ABI, 1)


@pytest.mark.parametrize(("body", "architecture"), [("return 0;", 8), ("return getauxval(AT_HWCAP2);", 7)])
def test_code_that_asks_what_the_cpu_has_needs_only_what_the_target_has(tmp_path, body, architecture):
    binaries = compiled(tmp_path, ARMHF, "-march=armv8-a+simd", text=f"#include <sys/auxv.h>\nint main() {{ {body} }}")
    assert elf.needs(binaries, set(), TARGETS["armhf"], ABI, 1).cpu_architecture == architecture


def test_so_does_a_library_whose_code_the_loader_chooses(tmp_path):
    text = 'static void fast(void) {} void* pick(void) { return fast; } void add(void) __attribute__((ifunc("pick")));'
    binaries = compiled(tmp_path, ARMHF, "-march=armv8-a+simd", "-shared", "-fPIC", text=text)
    assert elf.needs(binaries, set(), TARGETS["armhf"], ABI, 1).cpu_architecture == 7


@pytest.mark.parametrize(
    ("command", "is_ours"),
    [
        ([ARMHF, "-lm"], True),
        ([ARMHF, "-mcpu=cortex-m4+nofp", "-mthumb", "-mfloat-abi=soft", "-nostdlib", "-static"], False),
        ([ARMHF, "-mcpu=cortex-m4", "-mthumb", "-nostdlib", "-static"], False),
        (["aarch64-linux-gnu-gcc"], False),
    ],
    ids=["a program", "firmware", "hard-float firmware", "another machine's program"],
)
def test_only_the_targets_own_programs_count_among_data(tmp_path, command, is_ours):
    data = built(tmp_path, *command, text="int main(void) { return 0; }")
    assert (elf.read_if_for(TARGETS["armhf"], "a", data) is not None) == is_ours


def test_data_may_only_start_like_a_program():
    assert elf.read_if_for(TARGETS["armhf"], "a", elf.MAGIC + b"\1\1 and no more") is None


def test_a_binary_for_another_machine_is_refused(tmp_path):
    with pytest.raises(CrossfleetError, match=r"a is built for aarch64.*If it is data"):
        compiled(tmp_path, "aarch64-linux-gnu-gcc", "-lm")


def with_no_string_table(program):
    """Its dynamic section names none, as in Guile's bytecode."""
    parsed = ELFFile(io.BytesIO(program))
    link = parsed["e_shoff"] + parsed.get_section_index(".dynamic") * parsed["e_shentsize"] + 24
    return program[:link] + bytes(4) + program[link + 4 :]


def test_bytecode_in_an_elf_file_is_data(tmp_path):
    data = with_no_string_table(built(tmp_path, ARMHF, "-lm"))
    for_no_machine = data[:18] + bytes(2) + data[20:]
    assert elf.read_if_for(TARGETS["armhf"], "a", for_no_machine) is None
    with pytest.raises(CrossfleetError, match=r"a is built for EM_NONE.*If it is data"):
        elf.read(TARGETS["armhf"], "a", for_no_machine)


@pytest.mark.parametrize("read", [elf.read, elf.read_if_for])
def test_a_damaged_program_is_named_wherever_it_lies(tmp_path, read):
    program = built(tmp_path, ARMHF, "-lm")
    lengths = random.Random(1).sample(range(64, len(program) - 40), 50)
    for data in (with_no_string_table(program), *(program[:length] for length in lengths)):
        with pytest.raises(CrossfleetError, match="files/a is damaged"):
            read(TARGETS["armhf"], "files/a", data)


def test_a_vendors_note_is_no_kernel_version(tmp_path):
    note = r".section .note.acme,\"a\",%note; .balign 4; .long 4,4,1; .asciz \"ACM\"; .asciz \"1.0\"; .text"
    data = built(tmp_path, ARMHF, "-lm", text=f'__asm__("{note}");\n{PROGRAM}')
    assert elf.read_if_for(TARGETS["armhf"], "a", data).kernel == (3, 2, 0)


def test_a_program_with_no_sections_still_needs_its_libraries(tmp_path):
    data = bytearray(built(tmp_path, ARMHF, "-lm"))
    data[32:36] = data[48:52] = bytes(4)  # e_shoff, e_shnum and e_shstrndx, as sstrip leaves them
    assert {"libc.so.6", "libm.so.6"} <= set(elf.read_if_for(TARGETS["armhf"], "a", bytes(data)).libraries)
