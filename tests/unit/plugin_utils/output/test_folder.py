"""Users' scripts and earlier releases know these paths, so none of them may move."""

from pathlib import Path

from ansible_collections.crossfleet.arm.plugins.plugin_utils.output.folder import DistributionFiles, OutputFolder

OUT = OutputFolder(Path("out"))
LATEST = Path("out/dist/cam-armhf.json")


def test_the_paths_of_a_distribution():
    files = DistributionFiles(OUT.manifest("cam", "armhf"))
    assert files.manifest == LATEST
    assert files.archive == Path("out/dist/cam-armhf.tar.gz")
    assert files.sbom == Path("out/dist/cam-armhf.cdx.json")
    assert files.tests == Path("out/dist/cam-armhf.tests.tar.gz")
    assert files.build_record == Path("out/dist/cam-armhf.build.json")
    assert files.project_records == Path("out/dist/cam-armhf.project.json")
    assert OUT.dataset("ab12") == Path("out/dist/datasets/ab12.tar.gz")


def test_the_paths_of_a_kept_build():
    assert OutputFolder.containing(LATEST) == OUT
    assert OUT.kept_manifest(LATEST, "ab12") == Path("out/builds/cam-armhf/ab12/cam-armhf.json")
    assert OUT.symbols(LATEST, "ab12") == Path("out/builds/cam-armhf/ab12/.build-id")
    assert OUT.holds(LATEST) == Path("out/.held/cam-armhf")


def test_the_paths_of_a_board():
    assert OUT.failure_log("pi4") == Path("out/logs/pi4.failed.log")
    assert OUT.service_log("pi4", "cam") == Path("out/logs/pi4/cam.log")
    assert OUT.debug_script("pi4") == Path("out/debug/pi4")
    assert OUT.history("pi4").match("out/history/pi4-????????????.json")


def test_no_name_of_a_board_leads_out_of_its_folder():
    name = "../../etc"
    assert OUT.failure_log(name).parent == Path("out/logs")
    assert OUT.service_log(name, "cam").parents[1] == Path("out/logs")
    assert OUT.debug_script(name).parent == Path("out/debug")
    assert OUT.history(name).parent == Path("out/history")


def test_each_stack_and_target_is_listed_once(tmp_path):
    output = OutputFolder(tmp_path)
    latest = DistributionFiles(output.manifest("cam", "armhf"))
    only_kept = output.manifest("hello", "arm64")
    for path in (latest.archive, latest.tests, output.kept_manifest(only_kept, "ab12")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    assert output.latest_manifests() == [latest.manifest, only_kept]
