import shutil

from support import playbooks

testinfra_hosts = ["ansible://boards"]


def test_the_app_passed_its_check(result):
    assert {check["verdict"] for check in result["stacks"]["shout"]["checks"].values()} == {"passed"}


def test_bazels_program_loads_its_own_shared_library(host):
    loaded = host.check_output("cd crossfleet/shout/current; bin/crossfleet-run --list libexec/shout")
    assert "/lib/liblibloud.so" in loaded


def test_an_assert_fails_its_check(scenario, tmp_path):
    project = tmp_path / "asserts"
    project.mkdir()
    (project / "WORKSPACE").touch()
    (project / "BUILD").write_text('cc_binary(name="asserts", srcs=["main.c"])\n')
    (project / "main.c").write_text("#include <assert.h>\nint main(int plums, char **words) { assert(plums == 3); }\n")
    rules = shutil.copytree(playbooks.ROOT / "molecule/bazel/rules_cc", tmp_path / "rules_cc")
    offline = [
        f"rules_cc={rules}",
        "rules_java=/usr/share/bazel/rules/java",
        "bazel_skylib=/usr/share/bazel/tools/skylib",
    ]
    app = {"path": project, "inputs": rules, "options": {"override_repository": offline}, "checks": {"run": "asserts"}}
    apps = {"asserts": app}
    board = scenario.site(tmp_path / "out", "--limit=pi3", crossfleet_apps=apps)["pi3"]
    assert "crashed" in [check["verdict"] for check in board["stacks"]["asserts"]["checks"].values()]
