import re
import subprocess
import time
from pathlib import Path

testinfra_hosts = ["ansible://boards"]


def test_release_is_live(host, result):
    assert result["status"] == "passed"
    current = host.file(f"{host.user().home}/crossfleet/armnn_classic/current")
    assert current.linked_to.endswith(f"/releases/{result['stacks']['armnn_classic']['release']}")


def test_sample_compiled_on_the_board_and_answered(result):
    checks = result["stacks"]["armnn_classic"]["checks"]
    assert [checks[name]["verdict"] for name in ("compile_sample", "run_sample")] == ["passed", "passed"]


def test_all_unit_tests_passed(result):
    unit_tests = result["stacks"]["armnn_classic"]["checks"]["unit_tests"]
    assert unit_tests["verdict"] == "passed"
    # Upstream disables four more.
    assert unit_tests["counts"] == {"passed": 3133, "failed": 0, "skipped": 4, "not_run": 0}


def test_user_compiles_the_sample_in_one_line_and_it_answers_345(host):
    host.run_expect(
        [0],
        ". crossfleet/armnn_classic/current/env.sh && "
        "g++ $CROSSFLEET_RELEASE/SimpleSample.cpp -o sample $(pkg-config --cflags --libs armnn)",
    )
    assert "Your number was 345" in host.check_output("echo 345 | ./sample")


def test_the_profilers_clock_does_not_wrap(host):
    host.run_expect([0], "printf %%s %s >profile.cpp", Path(__file__).with_name("profile.cpp").read_text())
    host.run_expect(
        [0],
        ". crossfleet/armnn_classic/current/env.sh && g++ profile.cpp -o profile $(pkg-config --cflags --libs armnn)",
    )
    before = time.clock_gettime(time.CLOCK_MONOTONIC_RAW)  # an emulated board has the host's clock
    event = re.search(r"EnqueueWorkload.*", host.check_output("./profile"))[0]
    _, start, stop = (float(microseconds) / 1e6 for microseconds in re.findall(r"-?\d+\.\d{6}", event))
    assert before < start < stop < time.clock_gettime(time.CLOCK_MONOTONIC_RAW)


def test_batches_leave_the_parsers_helpers_in_the_parser(host, tmp_path):
    library = host.file(f"{host.user().home}/crossfleet/armnn_classic/current/armnn/lib/libarmnnTfParser.so")
    (tmp_path / "parser.so").write_bytes(library.content)
    command = ["arm-linux-gnueabihf-nm", "--dynamic", "--defined-only", "--demangle", tmp_path / "parser.so"]
    assert "armnnUtils::ProcessConcatInputTensorInfo" in subprocess.check_output(command, text=True)
