"""Building an app by the build half's own actions, in this process, which spares the seconds of a playbook."""

import functools
import json
import re
import shutil
import subprocess
import tarfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from support.actions import Tasks

NAME = "mine"
PRINT = "#include <stdio.h>\nint main(void) {{ puts({}); }}\n"


def write(folder, files):
    """None removes a file, and a Path makes a link. What starts with #! is executable."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink() or not isinstance(content, str):
            path.unlink(missing_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        elif content is not None:
            path.write_text(content)
            path.chmod(0o755 if content.startswith("#!") else 0o644)


def git(folder, *words):
    settings = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "protocol.file.allow=always"]
    return subprocess.check_output(["git", *settings, *words], cwd=folder, text=True, stderr=subprocess.STDOUT).strip()


def commit(folder, tag=None):
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm.", "--allow-empty")
    if tag:
        git(folder, "tag", tag)


def line_in(text):
    """The setting that a message asks for."""
    return yaml.safe_load(re.search(r"inputs: \[.*\]", text)[0])


@dataclass
class Built:
    error: str
    said: str  # its lines and warnings
    archive: Path
    log: str  # of the app's build, if there was one

    @property
    def release(self):
        return json.loads(self.archive.with_name(f"{NAME}-armhf.json").read_text())["release"]

    @functools.cached_property
    def folder(self):
        assert not self.error, self.error + self.log
        folder = self.archive.parents[1] / "unpacked"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        subprocess.run(["tar", "-xf", self.archive, "-C", folder], check=True)
        return folder / f"{NAME}-dist"

    @property
    def package_urls(self):
        bill = json.loads(self.archive.with_name(f"{NAME}-armhf.cdx.json").read_text())
        return {component.get("purl", "").partition("?")[0] for component in bill["components"]}

    def holding(self, text, archive=None):
        """The names of the files in the archive that hold a text."""
        assert not self.error, self.error
        with tarfile.open(archive or self.archive) as tar:
            return [Path(it.name).name for it in tar if it.isfile() and text.encode() in tar.extractfile(it).read()]

    def prints(self, program=NAME, *arguments):
        """Emulated, and from its real path, as a board would relocate it."""
        script = '. .crossfleet/relocation.sh; p=$(cut -d" " -f1 .crossfleet/placeholder)\n'
        script += 'replace_in . "$p" "$(padded /proc/self/cwd "$p")" <.crossfleet/relocated'
        subprocess.run(["sh", "-ec", script], cwd=self.folder, check=True)
        loader = ["qemu-arm-static", "runtime/ld-linux-armhf.so.3", "--library-path", "runtime:lib"]
        return subprocess.check_output([*loader, f"libexec/{program}", *arguments], cwd=self.folder, text=True).strip()


class AppBuilder:
    """The project is the folder `project` of `home`. The cache and the output lie elsewhere."""

    def __init__(self, folder, home=None, cache=None):
        self.folder = folder
        self.home = home or folder / "home"
        self.project = self.home / "project"
        self.cache = cache or folder / "cache"
        self.output = folder / "out"
        self.variables = {"crossfleet_lock_file": str(self.cache / "crossfleet.lock")}

    def write(self, files):
        write(self.project, files)

    def build(self, edits=None, /, *, variables=None, **settings):
        self.write(edits or {})
        place = {} if "git" in settings else {"path": str(self.project)}
        own = {"crossfleet_target": "armhf", "crossfleet_cache_dir": str(self.cache)}
        own |= {"crossfleet_apps": {NAME: place | settings}, **self.variables, **(variables or {})}
        tasks = Tasks(self.folder / "runs", hosts={"localhost": own})
        logs = self._logs()
        error = self._run(tasks)
        shutil.rmtree(tasks.scratch)
        new = [path.read_text(errors="replace") for path, when in self._logs().items() if logs.get(path) != when]
        said = "\n".join([*tasks.display.lines, *tasks.display.warnings])
        return Built(error, said, self.output / f"dist/{NAME}-armhf.tar.gz", "".join(new))

    def _logs(self):
        return {path: path.stat().st_mtime_ns for path in self.cache.glob(f"logs/{NAME}_app-*/log")}

    def _run(self, tasks):
        """The tasks of the role `builder`, but for installing packages."""
        job = {"goal": "distributions", "boards": [], "output_dir": self.output}
        steps = {
            "_build": {"step": "examine", "job": job},
            "_toolchain": {"step": "set_up", "target": "armhf", "targets": {}, "cache_dir": self.cache},
            "distribution": {"boards": [], "output_dir": self.output},
        }
        for name, arguments in steps.items():
            result = tasks.run(name, arguments)
            if result.get("failed"):
                return result["msg"]
        return ""
