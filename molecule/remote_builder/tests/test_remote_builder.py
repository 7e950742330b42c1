import pytest

testinfra_hosts = ["ansible://pi3"]


@pytest.mark.parametrize(("stack", "tests"), [("hello", 7), ("armnn_classic", 3133)])
def test_every_check_passed(result, stack, tests):
    checks = result["stacks"][stack]["checks"]
    assert {check["verdict"] for check in checks.values()} == {"passed"}
    assert checks["unit_tests"]["counts"]["passed"] == tests


@pytest.mark.parametrize("program", ["hello/current/bin/hello_tests", "armnn_classic/current/UnitTests"])
def test_the_builders_compiler_made_it(host, program):
    host.run_expect([0], "grep -q 'GCC: (Debian 14' crossfleet/%s", program)
