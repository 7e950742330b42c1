"""A builder with a cache and an output folder of its own, which builds hello."""

import shutil
import subprocess

from support import playbooks

HELLO = {"crossfleet_stacks": "hello", "crossfleet_target": "armhf"}
NO_HOSTS = ","


class Builder:
    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / "cache"
        self.dist = folder / "out/dist"
        self.archive = self.dist / "hello-armhf.tar.gz"
        self.variables = {**HELLO, "crossfleet_cache_dir": self.cache}

    def build(self, *arguments, playbook="build", fails=False, **variables):
        done = playbooks.run(playbook, NO_HOSTS, *arguments, cwd=self.folder, **self.variables | variables)
        assert (done.returncode != 0) == fails, done.stdout
        return done

    def start(self, **variables):
        command = playbooks.command("build", NO_HOSTS, **self.variables | variables)
        return subprocess.Popen(command, cwd=self.folder, env=playbooks.environment(), stdin=subprocess.DEVNULL)

    def copy(self, folder):
        for name in ("cache/store", "cache/sources", "out"):
            shutil.copytree(self.folder / name, folder / name, symlinks=True)
        shutil.copy(self.folder / "crossfleet.lock", folder)
        copy_known_updates(self.cache, folder / "cache")
        return Builder(folder)

    def entries(self):
        return sorted(path.name for path in self.cache.glob("store/[!.]*"))

    def newest_log(self, library, name="log"):
        return max(self.cache.glob(f"logs/{library}-*/{name}"), key=lambda path: path.stat().st_mtime).read_text()


def copy_known_updates(cache, other_cache):
    """So that a test does not ask Debian's security archive again."""
    (other_cache / "apt").mkdir(parents=True, exist_ok=True)
    for path in cache.glob("apt/*.json"):
        shutil.copy(path, other_cache / "apt")


def warm_builder(tmp_path_factory):
    """One cold build, shared by all tests."""
    builder = Builder(tmp_path_factory.getbasetemp() / "warm")
    if not builder.archive.exists():
        builder.folder.mkdir(exist_ok=True)
        builder.build()
    return builder
