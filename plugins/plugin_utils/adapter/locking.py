"""The part of the plan that chooses Debian's packages, and keeps them in the lock file."""

from __future__ import annotations

from ...module_utils.builder.requests import ChoosePackages, FindUpdates
from ...module_utils.errors import some_of
from ...module_utils.origins.debian_libraries import LockedPackages
from ..building.package_locks import LockFile, PackageRequest
from ..building.progress import Settings
from ..schema.variables import BuildVariables
from .base import Arguments
from .building import BuildAction

_DAY = 24 * 3600


class LockingAction(BuildAction[Arguments]):
    def lock(
        self, requests: list[PackageRequest], variables: BuildVariables, settings: Settings
    ) -> tuple[dict[tuple[str, str], LockedPackages], bool]:
        """The locked packages by their library and target, and whether the lock file has changed."""
        if not requests:
            return {}, False
        lock_file = LockFile(variables.lock_path)
        update = variables.update_packages
        due = [each for each in requests if update or not lock_file.find(each.section, each.wanted)]
        for each in due:
            if self.check_mode:
                self.show(f"Would lock {each.title} in {lock_file.path}")
            else:
                todays = self.ask(ChoosePackages(each.wanted, settings.fetcher, settings.offline_dir))
                lock_file.lock(each.section, each.wanted, todays, update=update)
        if lock_file.has_changed:
            self._write(lock_file)
        found = {(each.library, each.target): lock_file.find(each.section, each.wanted) for each in requests}
        locked = {key: packages for key, packages in found.items() if packages}
        if not (self.check_mode or settings.offline_dir):
            self._tell_of_updates(list(locked.values()), lock_file, settings, has_chosen=bool(due))
        return locked, lock_file.has_changed

    def _write(self, lock_file: LockFile) -> None:
        try:
            lock_file.write()
            self.show(f"  {lock_file.path} has changed. Commit it.")
        except OSError as error:
            self.warn(f"The packages are not locked: {lock_file.path}: {error.strerror}. Set crossfleet_lock_file.")

    def _tell_of_updates(
        self, locked: list[LockedPackages], lock_file: LockFile, settings: Settings, *, has_chosen: bool
    ) -> None:
        packages = list(dict.fromkeys(package for each in locked for package in each.of_debian()))
        updates = self.ask(FindUpdates(packages, settings.fetcher, max_age_seconds=0 if has_chosen else _DAY))
        for reason in updates.unknown:
            self.warn(reason)
        if names := sorted({update.package.name for update in updates.found}):
            self.warn(
                f"Debian has security updates for packages in {lock_file.path}: {some_of(names)}. "
                "Run once with -e crossfleet_update_packages=true, and commit the file."
            )
