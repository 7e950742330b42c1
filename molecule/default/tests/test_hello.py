import pytest

testinfra_hosts = ["ansible://boards"]

PROGRAM = '#include <hello.hpp>\n#include <cstdio>\nint main() { std::puts(hello::greet("you").c_str()); }\n'


def test_release_is_live(host, result):
    assert result["status"] == "passed"
    current = host.file(f"{host.user().home}/crossfleet/hello/current")
    assert current.linked_to.endswith(f"/releases/{result['stacks']['hello']['release']}")


@pytest.mark.parametrize("name", ["compile_sample", "run_sample", "unit_tests"])
def test_check_passed(result, name):
    assert result["stacks"]["hello"]["checks"][name]["verdict"] == "passed"


def test_every_unit_test_ran(result):
    counts = result["stacks"]["hello"]["checks"]["unit_tests"]["counts"]
    assert counts == {"passed": 7, "failed": 0, "skipped": 0, "not_run": 0}


def test_board_has_neither_python_nor_root(host):
    assert not host.exists("python3")
    assert host.user().uid != 0


def test_users_program_compiles_in_one_line(host):
    host.run_expect([0], "printf %%s %s >app.cpp", PROGRAM)
    line = ". crossfleet/hello/current/env.sh && g++ app.cpp -o app $(pkg-config --cflags --libs hello) && ./app"
    assert host.check_output(line) == "Hello, you!"
