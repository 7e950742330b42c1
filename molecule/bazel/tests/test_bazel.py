from support.apps import write
from support.random_edits import BAZEL_RULES, RULES_CC

testinfra_hosts = ["ansible://boards"]


def test_the_app_passed_its_check(result):
    assert {check["verdict"] for check in result["stacks"]["shout"]["checks"].values()} == {"passed"}


def test_bazels_program_loads_its_own_shared_library(host):
    loaded = host.check_output("cd crossfleet/shout/current; bin/crossfleet-run --list libexec/shout")
    assert "/lib/liblibloud.so" in loaded


def test_an_assert_fails_its_check(scenario, tmp_path):
    project = tmp_path / "asserts"
    main = "#include <assert.h>\nint main(int plums, char **words) { assert(plums == 3); }\n"
    write(project, {"WORKSPACE": "", "BUILD": 'cc_binary(name="asserts", srcs=["main.c"])\n', "main.c": main})
    offline = {"inputs": [RULES_CC], "options": {"override_repository": BAZEL_RULES}}
    apps = {"asserts": {"path": project, "checks": {"run": "asserts"}, **offline}}
    board = scenario.site(tmp_path / "out", "--limit=pi3", crossfleet_apps=apps)["pi3"]
    assert "crashed" in [check["verdict"] for check in board["stacks"]["asserts"]["checks"].values()]
