"""The part of the plan that chooses Debian's packages, and keeps them in the lock file."""

from __future__ import annotations

from ....module_utils.builder.requests import ChoosePackages, FindUpdates
from ....module_utils.errors import some_of
from ....module_utils.origins.debian_libraries import LockedPackages
from ...building.package_locks import LockFile, PackageRequest
from ...building.progress import BuildSettings
from ..task import Task

_DAY = 24 * 3600

# By the library and the target.
LockedByLibrary = dict[tuple[str, str], LockedPackages]


def lock(
    task: Task, requests: list[PackageRequest], lock_file: LockFile, settings: BuildSettings, *, update: bool
) -> LockedByLibrary:
    """The locked packages. The file is written if it has changed, here or before."""
    unlocked = [each for each in requests if update or not lock_file.find(each.section, each.wanted)]
    due = list({(each.section, each.wanted.choice_file): each for each in unlocked}.values())
    for each in due:
        if task.check_mode:
            task.show(f"Would lock {each.title} in {lock_file.path}")
        else:
            todays = task.connection.ask(ChoosePackages(each.wanted, settings.fetcher, settings.offline_dir))
            lock_file.lock(each.section, each.wanted, todays, update=update)
    if lock_file.has_changed:
        _write(task, lock_file)
    found = {(each.library, each.target): lock_file.find(each.section, each.wanted) for each in requests}
    locked = {key: packages for key, packages in found.items() if packages}
    if locked and not (task.check_mode or settings.offline_dir):
        _warn_of_updates(task, list(locked.values()), lock_file, settings, has_chosen=bool(due))
    return locked


def _write(task: Task, lock_file: LockFile) -> None:
    try:
        lock_file.write()
        task.show(f"  {lock_file.path} has changed. Commit it.")
    except OSError as error:
        task.warn(f"The packages are not locked: {lock_file.path}: {error.strerror}. Set crossfleet_lock_file.")


def _warn_of_updates(
    task: Task, locked: list[LockedPackages], lock_file: LockFile, settings: BuildSettings, *, has_chosen: bool
) -> None:
    packages = list(dict.fromkeys(package for each in locked for package in each.of_debian()))
    updates = task.connection.ask(FindUpdates(packages, settings.fetcher, max_age_seconds=0 if has_chosen else _DAY))
    for reason in updates.unknown:
        task.warn(reason)
    if names := sorted({update.package.name for update in updates.found}):
        task.warn(
            f"Debian has security updates for packages in {lock_file.path}: {some_of(names)}. "
            "Run once with -e crossfleet_update_packages=true, and commit the file."
        )
