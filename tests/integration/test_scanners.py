"""Trivy and Grype read each component of a bill of materials as a package that they could match.

They come from conda-forge, with no database of vulnerabilities, so no match itself is tried. Syft is Grype's reader.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.crossfleet.arm.plugins.plugin_utils.building.packaging import sbom
from fleet_support import make_distribution
from support import plans
from support.apps import PRINT, AppBuilder
from support.builds import warm_builder
from support.sandbox import privilege

pytestmark = pytest.mark.long

SCANNERS = Path("~/.cache/crossfleet-tests/scanners").expanduser()


@pytest.fixture
def scan(tmp_path):
    """With no network."""
    if not (SCANNERS / "bin/grype").exists():
        if not shutil.which("micromamba"):
            pytest.skip("The scanners are installed with micromamba, which this machine lacks")
        subprocess.run(["micromamba", "create", "-qy", "-p", SCANNERS, "-c", "conda-forge", "trivy", "grype", "syft"])

    def run(program, *arguments):
        command = [*privilege(), "unshare", "--map-root-user", "--net", SCANNERS / "bin" / program, *arguments]
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "GRYPE_DB_AUTO_UPDATE": "false"}
        env |= {"SYFT_CHECK_FOR_APP_UPDATE": "false", "GRYPE_CHECK_FOR_APP_UPDATE": "false"}
        return subprocess.run(command, env=env, capture_output=True, text=True)

    return run


@pytest.fixture(params=["hello", "app", "armnn_classic", "tflite", "onnxruntime"])
def bill(request, tmp_path, tmp_path_factory):
    if request.param == "hello":
        return warm_builder(tmp_path_factory).dist / "hello-armhf.cdx.json"
    if request.param == "app":
        app = AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")
        files = {"Makefile": "LDLIBS = -lz\nmine:\n", "mine.c": "#include <zlib.h>\n" + PRINT.format("zlibVersion()")}
        assert not app.build(files, packages="zlib1g-dev").error
        return app.output / "dist/mine-armhf.cdx.json"
    planned = plans.planned(request.param, "arm64" if request.param == "onnxruntime" else "armhf")
    (tmp_path / "bill.cdx.json").write_text(sbom.render(planned, make_distribution(tmp_path), []))
    return tmp_path / "bill.cdx.json"


def libraries(bill):
    return sorted(each["purl"] for each in json.loads(bill.read_text())["components"] if each["type"] == "library")


def test_trivy_reads_every_component(scan, bill):
    options = ["--scanners=license", "--list-all-pkgs", "--format=json", "--skip-version-check", "--disable-telemetry"]
    report = json.loads(scan("trivy", "sbom", *options, bill).stdout)
    assert report["Metadata"]["OS"] == {"Family": "debian", "Name": "12"}
    found = [(result["Type"], each) for result in report["Results"] for each in result.get("Packages", [])]
    assert len(found) == len(libraries(bill))
    assert {kind for kind, _ in found} <= {"debian", "conan", "python-pkg"}
    sources = {each["Name"]: each["SrcName"] for kind, each in found if kind == "debian" and each["SrcVersion"]}
    assert (sources["libc6"], len(sources)) == ("glibc", sum("pkg:deb" in each for each in libraries(bill)))


def test_grype_reads_every_component(scan, bill):
    """It also counts the release as a whole, which has no package URL."""
    assert f"packages={len(libraries(bill)) + 1} " in scan("grype", "-vv", f"sbom:{bill}").stderr
    read = json.loads(scan("syft", "convert", "--output=syft-json", bill).stdout)
    assert (read["distro"]["id"], read["distro"]["versionID"]) == ("debian", "12")
    parts = [each for each in read["artifacts"] if each["purl"]]
    assert sorted(each["purl"] for each in parts) == libraries(bill)
    assert all(each["type"] in ("deb", "python") or each["cpes"] for each in parts)
