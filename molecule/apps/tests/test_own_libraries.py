"""Two real libraries that the collection does not ship: zlib, by its configure script, and libpng, by CMake."""

import json
from pathlib import Path

testinfra_hosts = ["ansible://pi3"]


def from_debian(package, version, license_, sha256):
    origin = {"debian_source": package, "suite": "bookworm", "sha256": sha256}
    return {"version": version, "license": license_, "license_files": ["LICENSE"], "origins": [origin]}


ZLIB = from_debian("zlib", "1.2.13", "Zlib", "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1")
PNG = from_debian(
    "libpng1.6", "1.6.39", "libpng-2.0", "a00e9d2f2f664186e4202db9299397f851aea71b36a35e74910b8820e380d441"
)
LIBRARIES = {
    "zlib": {"source": ZLIB, "steps": [{"run": './configure --prefix="$PREFIX" && make -j"$JOBS" install'}]},
    "png": {
        "source": PNG,
        "needs": ["zlib"],
        "steps": [{"cmake": {"options": {"PNG_STATIC": False, "PNG_TESTS": False, "PNG_EXECUTABLES": False}}}],
    },
}
APP = {
    "path": Path(__file__).parents[1] / "projects/picture",
    "libraries": ["png"],
    "checks": {"run": "picture", "expect": "pixels 7 42, zlib 1.2.13"},
}


def test_an_app_uses_the_users_own_libraries_on_a_board(scenario, host, tmp_path):
    boards = scenario.site(tmp_path, "--limit=pi3", crossfleet_libraries=LIBRARIES, crossfleet_apps={"picture": APP})
    assert boards["pi3"]["status"] == "passed"
    libraries = host.check_output("ls crossfleet/picture/current/lib").split()
    assert libraries == ["libcrossfleet-crash.so", "libpng16.so.16", "libz.so.1"]
    assert host.file("crossfleet/picture/current/licenses/zlib/LICENSE").exists
    components = json.loads((tmp_path / "dist/picture-armhf.cdx.json").read_text())["components"]
    assert {("zlib", "1.2.13"), ("png", "1.6.39")} <= {(each["name"], each["version"]) for each in components}
