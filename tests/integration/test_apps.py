"""Building users' projects. molecule/apps takes them to boards."""

import json
import shutil
import subprocess

import pytest
from support.builds import warm_builder

pytestmark = pytest.mark.long

MAIN = "int main() {}\n"
HOST_LIBRARY = subprocess.check_output(["gcc", "-print-file-name=libm.so.6"], text=True).strip()


@pytest.fixture
def builder(tmp_path_factory, tmp_path):
    return warm_builder(tmp_path_factory).copy(tmp_path)


@pytest.fixture
def build(builder, tmp_path):
    def run(cmake, main=MAIN, fails=False, keep_builds=10, **settings):
        project = tmp_path / "my project"
        project.mkdir(exist_ok=True)
        (project / "CMakeLists.txt").write_text(f"project(mine CXX)\nadd_executable(first main.cpp)\n{cmake}")
        (project / "main.cpp").write_text(main)
        apps = {"mine": {"path": project, **settings}}
        variables = {"crossfleet_stacks": "mine", "crossfleet_apps": apps, "crossfleet_keep_builds": keep_builds}
        return " ".join(builder.build(fails=fails, **variables).stdout.split())

    return run


def manifest(builder):
    return json.loads((builder.dist / "mine-armhf.json").read_text())


@pytest.mark.parametrize(
    ("cmake", "main", "said"),
    [
        ("", "int main() { return oops; }", "main.cpp:1:21: error: 'oops' was not declared"),
        (f"target_link_libraries(first {HOST_LIBRARY})", MAIN, "for another kind of CPU"),
        ("", "int lacking(); int main() { return lacking(); }", "undefined reference to `lacking()'"),
        ("find_package(OpenCV REQUIRED)", MAIN, "Debian 12 has it in libopencv-dev"),
        ("add_executable(second main.cpp)", MAIN, "it made first, second. Name those to ship in crossfleet_apps.mine"),
    ],
)
def test_a_bad_project_is_refused_with_the_cause(build, builder, cmake, main, said):
    assert said in build(cmake, main, fails=True)
    assert not (builder.dist / "mine-armhf.json").exists()


def test_a_package_that_debian_lacks_is_named(build):
    said = build("", packages="libopencv-dve", fails=True)
    assert "Unable to locate package libopencv-dve" in said
    assert "its packages and suite in crossfleet_apps" in said


def test_what_is_installed_is_shipped_with_the_libraries_that_it_needs(build, builder, tmp_path):
    cmake = f"""
        link_libraries(hello gomp)
        add_executable(tool main.cpp)
        add_library(unused SHARED main.cpp)
        find_package(OpenMP REQUIRED)
        target_link_libraries(first OpenMP::OpenMP_CXX crossfleet::hello)
        find_package(crossfleet REQUIRED)
        install(TARGETS first)
        install(FILES main.cpp DESTINATION share RENAME ${{NAME}})
        install(FILES main.cpp DESTINATION include)
        install(FILES main.cpp DESTINATION {tmp_path}/etc)
    """
    main = '#include <hello.hpp>\n#include <omp.h>\nint main() { hello::greet("x"); return omp_get_num_procs(); }'
    build(cmake, main, stack="hello", options={"NAME": "$HOME"}, files="main.cpp")
    files = [name for name, entry in manifest(builder)["files"].items() if entry["type"] != "dir"]
    assert [
        name
        for name in files
        if not name.startswith(("runtime/", "licenses/", "lib/libhello", ".crossfleet/", "root/"))
    ] == [
        *("bin/crossfleet-run", "bin/first", "bin/mine", "env.sh", "files/main.cpp"),
        *("lib/libcrossfleet-crash.so", "lib/libcrossfleet-paths.so", "lib/libgomp.so.1"),
        *("libexec/first", "share/$HOME"),
    ]
    assert manifest(builder)["needs"]["libraries"] == {}
    assert f"root{tmp_path}/etc/main.cpp" in files
    assert not (tmp_path / "etc").exists()


def test_a_build_may_run_the_programs_that_it_makes(build, builder):
    cmake = """
        try_run(ran compiled ${CMAKE_BINARY_DIR} ${CMAKE_SOURCE_DIR}/main.cpp RUN_OUTPUT_VARIABLE bits)
        add_library(own SHARED main.cpp)
        target_link_libraries(first -Wl,--no-as-needed own hello)
        add_custom_target(generated ALL first >said COMMAND grep -qx ${bits} said)
        install(TARGETS first)
        install(FILES ${CMAKE_BINARY_DIR}/said DESTINATION share RENAME ${bits}-bits)
    """
    build(cmake, "#include <iostream>\nint main() { std::cout << 8 * sizeof(void*); }", stack="hello")
    assert "share/32-bits" in manifest(builder)["files"]


def test_googletests_discovery_does_not_run_the_tests_on_the_builder(build, builder):
    build("enable_testing()\ninclude(GoogleTest)\ngtest_discover_tests(first)", "int main() { return 1; }")
    assert "libexec/first" in manifest(builder)["files"]


def test_the_scripts_of_a_release_pass_shellcheck(build, builder, tmp_path):
    build("", service=True)
    shutil.unpack_archive(builder.dist / "mine-armhf.tar.gz", tmp_path)
    subprocess.run(["shellcheck", "env.sh", "bin/mine"], cwd=tmp_path / "mine-dist", check=True)


def test_a_version_changes_only_the_record_and_old_builds_are_pruned(build, builder):
    def dist():
        return {path.name: path.read_bytes() for path in builder.dist.glob("mine-*")}

    build("", version="v1")
    before = dist()
    build("", version="v2")
    assert [name for name, content in dist().items() if content != before[name]] == ["mine-armhf.build.json"]

    for number in (3, 4):
        build("", f"int main() {{ return {number}; }}", version=f"v{number}", keep_builds=2)
    records = builder.dist.parent.glob("builds/mine-armhf/*/*.build.json")
    assert {json.loads(path.read_text())["version"] for path in records} == {"v3", "v4"}
