"""The layout of the output folder. Every path in it is named here, and nothing here writes."""

from __future__ import annotations

import urllib.parse
from dataclasses import dataclass
from pathlib import Path

from .stored import file_name, folder_name

SYMBOLS_FOLDER = ".build-id"  # the name that gdb looks for


def distribution_name(stack: str, target: str) -> str:
    return f"{stack}-{target}"


@dataclass(frozen=True)
class DistributionFiles:
    """The files of one distribution. They lie side by side, in `dist` or in the folder of a kept build."""

    manifest: Path

    @property
    def archive(self) -> Path:
        return self.manifest.with_suffix(".tar.gz")

    @property
    def sbom(self) -> Path:
        return self.manifest.with_suffix(".cdx.json")

    @property
    def tests(self) -> Path:
        """The archive of an app's own tests."""
        return self.manifest.with_suffix(".tests.tar.gz")

    @property
    def build_record(self) -> Path:
        """The record of its version, and of the commit that it was built from."""
        return self.manifest.with_suffix(".build.json")

    @property
    def shared_files(self) -> Path:
        """The list of a kept build's files in the registry, from where those that are not here are fetched."""
        return self.manifest.with_suffix(".shared.json")

    @property
    def project_records(self) -> Path:
        """What the builds of the user's projects read and shipped."""
        return self.manifest.with_suffix(".project.json")


@dataclass(frozen=True)
class OutputFolder:
    """The folder that `crossfleet_output_dir` names.

    A parameter `latest` is the path of a manifest in `dist`, which stands for one stack built for one target.
    """

    path: Path

    @classmethod
    def containing(cls, latest: Path) -> OutputFolder:
        return cls(latest.parents[1])

    # The latest build of each stack and target

    @property
    def dist(self) -> Path:
        return self.path / "dist"

    @property
    def dist_lock(self) -> Path:
        return self.dist / ".lock"

    def manifest(self, stack: str, target: str) -> Path:
        return self.dist / f"{distribution_name(stack, target)}.json"

    def latest_manifests(self) -> list[Path]:
        """The manifest in dist of each stack and target that has a build.

        It is missing if only kept builds are left.
        """
        names = {path.name.removesuffix(".tar.gz") for path in self.dist.glob("*.tar.gz")}
        names |= {path.name for path in self.builds.glob("*")}
        return [self.dist / f"{name}.json" for name in sorted(names) if not name.endswith(".tests")]

    @property
    def datasets(self) -> Path:
        return self.dist / "datasets"

    def dataset(self, name: str) -> Path:
        return self.datasets / f"{name}.tar.gz"

    # The builds that are kept

    @property
    def builds(self) -> Path:
        return self.path / "builds"

    def kept_manifest(self, latest: Path, release: str) -> Path:
        return self.builds / latest.stem / release / latest.name

    def kept_manifests(self, latest: Path) -> list[Path]:
        """The manifests of the kept builds. Each lies in a folder that has its release's name."""
        return list((self.builds / latest.stem).glob(f"*/{latest.name}"))

    def symbols(self, latest: Path, release: str) -> Path:
        """The folder of a release's debug symbols."""
        return self.builds / latest.stem / release / SYMBOLS_FOLDER

    def find_symbols(self, build_id: str) -> Path | None:
        """The debug symbols of the binary with this GNU build ID, in whichever kept build has them."""
        return next(self.builds.glob(f"*/*/{SYMBOLS_FOLDER}/{build_id[:2]}/{build_id[2:]}.debug"), None)

    def shared_files(self) -> list[Path]:
        """For each kept build that the registry has, the list of its files there."""
        return sorted(self.builds.glob("*/*/*.shared.json"))

    def holds(self, latest: Path) -> Path:
        """The folder in which each run marks the releases that it is going to ship."""
        return self.path / ".held" / latest.stem

    # What goes into builds, and what else comes out of them

    @property
    def checkouts(self) -> Path:
        return self.path / "checkouts"

    @property
    def checkouts_lock(self) -> Path:
        return self.checkouts / ".lock"

    def checkout(self, app: str, key: str) -> Path:
        """The working copy of an app that is in git. The key stands for its repository and version."""
        return self.checkouts / f"{app}@{key}"

    def checkouts_of(self, app: str) -> list[Path]:
        return list(self.checkouts.glob(f"{app}@*/"))

    @property
    def models(self) -> Path:
        return self.path / "models"

    @property
    def models_lock(self) -> Path:
        return self.models / ".lock"

    def model(self, name: str) -> Path:
        """The folder that a release gets for this model."""
        return self.models / name

    def model_record(self, name: str) -> Path:
        return self.models / f"{name}.json"

    def files_that_name_datasets(self) -> list[Path]:
        return [*self.models.rglob("*.json"), *self.dist.glob("*.json"), *self.builds.glob("*/*/*.json")]

    @property
    def sources(self) -> Path:
        """What is gathered for a builder with no network."""
        return self.path / "sources"

    def sdk(self, name: str) -> Path:
        return self.path / "sdk" / name

    # What runs have found on boards

    @property
    def results(self) -> Path:
        return self.path / "results"

    def run(self, name: str) -> Path:
        """The folder of one run's saved results."""
        return self.results / name

    def history(self, board: str) -> Path:
        return self.path / "history" / f"{file_name(board)}.json"

    def histories(self) -> list[Path]:
        return sorted(self.path.glob("history/*.json"))

    @property
    def history_lock(self) -> Path:
        return self.path / "history" / ".lock"

    def failure_log(self, board: str) -> Path:
        quoted = urllib.parse.quote(board, safe="")
        return self.path / "logs" / f"{quoted[:200]}.failed.log"

    def service_log(self, board: str, stack: str) -> Path:
        return self.path / "logs" / folder_name(board) / f"{stack}.log"

    def debug_script(self, board: str) -> Path:
        return self.path / "debug" / folder_name(board)

    def dev(self, app: str) -> Path:
        """What the playbook `dev` writes for an editor."""
        return self.path / "dev" / app

    def registry_log(self, key: str) -> Path:
        """The checked copies of a registry's log entries. The key stands for its address and its keys."""
        return self.path / ".registry" / key

    def origin(self, latest: Path) -> Path:
        """The note of whether the build in dist was made here, or is the registry's latest."""
        return self.path / ".registry" / "origins" / latest.name

    # Reports

    @property
    def report_html(self) -> Path:
        return self.path / "report.html"

    @property
    def report_json(self) -> Path:
        return self.path / "report.json"

    @property
    def junit_xml(self) -> Path:
        return self.path / "junit.xml"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.prom"

    @property
    def metrics_lock(self) -> Path:
        return self.results / ".metrics.lock"

    @property
    def retry_list(self) -> Path:
        """The boards that did not pass, for `--limit`."""
        return self.path / "retry.txt"

    @property
    def benchmark(self) -> OutputFolder:
        """The playbook `benchmark` has an output folder of its own, so that its builds are never deployed."""
        return OutputFolder(self.path / "benchmark")

    @property
    def benchmark_html(self) -> Path:
        """The page of a benchmark, if this is the folder that `benchmark` gives."""
        return self.path / "benchmark.html"

    @property
    def benchmark_json(self) -> Path:
        """The figures of a benchmark, if this is the folder that `benchmark` gives."""
        return self.path / "benchmark.json"

    @property
    def benchmark_winners(self) -> Path:
        """The inventory that chooses a benchmark's winners, if this is the folder that `benchmark` gives."""
        return self.path / "winners.yml"
