"""Root file systems. Each is made once, never changed, and shared by all boards of its suite."""

from __future__ import annotations

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from ...module_utils.errors import CrossfleetError
from ...module_utils.files import locked, value_sha256

NEEDED_MB = 600


@dataclass(frozen=True)
class Root:
    lab: Path
    suite: str
    architecture: str
    packages: list[str]
    links: dict[str, str]  # those that the packages' installation scripts would make

    @property
    def path(self) -> Path:
        recipe = value_sha256([self.packages, self.links])[:8]
        return self.lab / "roots" / f"{self.suite}-{self.architecture}-{recipe}"

    def make(self, mirror: str) -> bool:
        """Make the root unless it is there, and say whether that was needed."""
        with locked(self.path.with_suffix(".lock")):
            if self.path.exists():
                return False
            scratch = self.path.with_suffix(".part")
            shutil.rmtree(scratch, ignore_errors=True)
            self._check_disk()
            self._extract(scratch, mirror)
            for name, target in self.links.items():
                (scratch / name).unlink(missing_ok=True)
                (scratch / name).symlink_to(target)
            scratch.rename(self.path)
            return True

    def _check_disk(self) -> None:
        free_mb = shutil.disk_usage(self.lab).free >> 20
        if free_mb < NEEDED_MB:
            raise CrossfleetError(
                f"A root file system for the lab needs {NEEDED_MB} MB, and {self.lab} has {free_mb} MB free. "
                "Free some space, or point crossfleet_cache_dir at another disk."
            )

    def _extract(self, folder: Path, mirror: str) -> None:
        # Extracting runs no package's scripts, so it needs neither root nor an emulator.
        command = [
            "mmdebstrap",
            "--variant=extract",
            "--mode=chrootless",
            "--skip=check/chrootless",
            "--aptopt=Acquire::Retries 1",
            f"--architectures={self.architecture}",
            f"--include={','.join(self.packages)}",
            *(self.suite, str(folder), mirror),
        ]
        log = self.path.with_suffix(".log")
        with log.open("w") as stream:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, umask=0o022)
        if done.returncode:
            shutil.rmtree(folder, ignore_errors=True)
            errors = [line for line in log.read_text(errors="replace").splitlines() if line.startswith("E: ")]
            raise CrossfleetError(
                f"Could not make a Debian {self.suite} root for {self.architecture} from {mirror}. "
                f"{' '.join(errors[:2])} Check the network and crossfleet_lab_suite, or set crossfleet_debian_mirror "
                f"to a mirror that has this suite. The full log is {log}."
            )
