import runpy
import typing
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.module_utils.errors import CrossfleetError
from ansible_collections.crossfleet.arm.plugins.module_utils.files import file_sha256, value_sha256
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.base import Network
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.debian import DebianSource
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.debian_libraries import (
    DebianLibraries,
    LockedPackage,
    LockedPackages,
)
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.fetcher import Fetcher
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.kinds import AnyOrigin
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.python import (
    PythonDistribution,
    PythonFiles,
    Supply,
)
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.upstream import Sdist
from ansible_collections.crossfleet.arm.plugins.module_utils.origins.vendored import Crates, GoModules
from ansible_collections.crossfleet.arm.plugins.module_utils.plain import from_plain, to_plain
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema import COLLECTION
from ansible_collections.crossfleet.arm.plugins.plugin_utils.schema.variables import DEBIAN_SNAPSHOT
from support import plans, registries
from support.web import serving

SCRIPT = runpy.run_path(str(COLLECTION / "scripts/check_pins.py"))
BUILT_IN = SCRIPT["built_in_origins"]()
SHA256, SHA1 = "ab" * 32, "cd" * 20
SOURCE = {"debian_source": "lib", "suite": "sid", "sha256": SHA256}
PACKAGES = {"debian_packages": {"lib": SHA256}, "suite": "sid", "architecture": "armhf"}
LIBRARIES = {"debian_libraries": ["lib"], "suite": "sid", "architecture": "armhf"}
USERS_FORMS = [
    {"url": "u", "sha256": SHA256},
    {"git": "u", "commit": SHA1},
    {"wheel": "a==1", "platform": "cp311-any", "architecture": "arm64", "sha256": SHA256},
    {"sdist": "a==1", "sha256": SHA256},
    SOURCE,
    SOURCE | {"sha1": SHA1},
    PACKAGES,
    PACKAGES | {"sha1": {"lib": SHA1}},
]


def parsed(origin):
    return plans.variables(sources={"boost": {"origins": [origin]}}).sources["boost"].origins[0].origin()


def test_every_kind_turns_into_plain_values_and_back():
    locked = LockedPackages([LockedPackage("lib", "1", "armhf", "lib", "pool/lib.deb", SHA256, SHA1)], "sid", "armhf")
    origins = [*map(parsed, USERS_FORMS), DebianLibraries(**LIBRARIES), locked]
    origins += [
        PythonFiles([PythonDistribution("six", "1", Supply.WHEEL)]),
        Crates({}, [], origins[-2]),
        GoModules({}, []),
    ]
    assert {type(origin) for origin in origins} == set(typing.get_args(AnyOrigin))
    assert from_plain(list[AnyOrigin], to_plain(origins)) == origins


def test_an_apps_packages_keep_the_pin_under_which_they_were_gathered():
    assert DebianLibraries(**LIBRARIES).pins() == [value_sha256(LIBRARIES)[:40]]


@pytest.mark.parametrize(
    "origin", [SOURCE | {"sha1": SHA256}, PACKAGES | {"sha1": SHA1}, PACKAGES | {"sha1": {"other": SHA1}}]
)
def test_a_wrong_sha1_is_refused(origin):
    with pytest.raises(CrossfleetError, match=r"crossfleet_sources\.boost\.origins.*sha1"):
        parsed(origin)


@pytest.mark.parametrize("library", BUILT_IN)
@pytest.mark.usefixtures("with_fallbacks")
def test_every_built_in_pin_has_an_origin_that_lasts(library):
    network = Network(Path("unused"), debian_snapshot=DEBIAN_SNAPSHOT)
    lasting = [origin for origin in BUILT_IN[library] if any(route.lasts for route in origin.routes(network))]
    pins = {pin for origin in BUILT_IN[library] for pin in origin.pins()}
    assert {pin for origin in lasting for pin in origin.pins()} == pins
    for origin in lasting:
        if hasattr(origin, "debian_packages"):
            assert origin.sha1.keys() == origin.debian_packages.keys()


@pytest.mark.parametrize(("sha1", "answers", "well"), [(SHA1, "FAILED ok", True), ("0" * 40, "FAILED FAILED", False)])
@pytest.mark.usefixtures("with_fallbacks")
def test_check_pins_forgives_a_suite_that_has_gone_but_not_a_snapshot(tmp_path, capsys, sha1, answers, well):
    file = tmp_path / "site/file" / SHA1
    file.parent.mkdir(parents=True)
    file.write_bytes(b"source")
    origins = {"lib": [DebianSource("lib", "gone", file_sha256(file), sha1)]}
    with serving(tmp_path / "site") as url:
        assert SCRIPT["check"](origins, Fetcher(tmp_path / "cache", url, url)) == well
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if line.startswith("lib ")]
    assert [row[3] for row in rows] == answers.split()


def test_a_source_distribution_is_found_by_pip_and_never_run(tmp_path, monkeypatch):
    index, files = tmp_path / "index", {"setup.py": "raise SystemExit(1)"}
    registries.add_wheel(index, "dated", "1.0")
    pins = {version: registries.add_source(index, "dated", version, files) for version in ("1.0", "1.0.1")}
    monkeypatch.setenv("PIP_INDEX_URL", index.as_uri())
    fetcher = Fetcher(tmp_path / "cache")
    assert [path.name for path in fetcher.fetch("dated", [Sdist("dated==1.0", pins["1.0"])])] == [pins["1.0"]]
    with pytest.raises(CrossfleetError, match="pip finds no source distribution of dated==2"):
        fetcher.fetch("dated", [Sdist("dated==2", "0" * 64)])
