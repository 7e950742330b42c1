"""The steps that install Python: the builder's, and the distributions for a release, for its tests or for a build."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from ... import debian_tools, trees
from ...app_format import BoardsPython
from ...files import write_json
from ...origins.python import Supply
from ...plain import to_plain
from ..directory import BuildDirectory
from ..planned import BOARDS_PYTHON, HIDDEN, INTERPRETED, SYMBOLS, PythonStep, PythonUse
from ..python import debian_files, layout, wheels
from ..python.builders_python import BuildersPython
from ..record import Dependency, ProjectRecord
from ..release import elf, linking, lock_policy, package_data, shipped_packages
from ..release.libraries import Libraries
from ..sandbox.folders import Folders, arrange
from ..sandbox.packages import Unpacked
from .project import folders_of

_OFTEN_USED = "import pip._internal.commands.install, compileall, importlib.metadata, configparser, unittest.mock"
# ctypes asks ldconfig, which knows only the board's own libraries.
_FIND_SHIPPED_LIBRARIES = """

def find_library(name, _find_on_the_board=find_library):
    import glob
    shipped = glob.glob(f"{glob.escape(sys.base_prefix)}/../lib/lib{glob.escape(name)}.so*")
    return os.path.basename(min(shipped)) if shipped else _find_on_the_board(name)
"""


def unpack_tools(directory: BuildDirectory) -> None:
    """Debian's packages have no bytecode, so a Python among them is left with that of its usual work."""
    debian_tools.unpack(directory.downloads, directory.prefix)
    if (directory.prefix / "usr/bin/python3").exists():
        python = BuildersPython(directory.prefix, directory.build, directory.support)
        python.run(["-c", _OFTEN_USED], env={"PYTHONDONTWRITEBYTECODE": ""})


def install(directory: BuildDirectory, step: PythonStep) -> None:
    folders, python = folders_of(directory), BuildersPython.of(directory)
    arrange(folders)
    is_shipped = step.use in (PythonUse.RELEASE, PythonUse.BOARDS_PYTHON)
    prefix = directory.prefix / layout.PREFIX if is_shipped else directory.prefix

    debians = _debians_packages(folders, step)
    originals = debian_files.copy(folders.packages, debians, prefix) if folders.packages else {}
    of_debian = [each for each in step.distributions if each.supply == Supply.DEBIAN]
    debian_files.write_lacking_metadata(debians, of_debian, prefix)
    for name in directory.library.options["python_wheels"].split():
        built = [prefix / place for place in trees.listing(directory.deps / name)]
        shutil.copytree(directory.deps / name, prefix, dirs_exist_ok=True)
        originals.update({place: place for place in built})
    target = None if step.use == PythonUse.PACKING else directory.library.target
    wheels.install(python, target, _wheels(directory, step), prefix)

    if is_shipped:
        _add_start_script(directory, prefix)
        _link(folders, step, debians, originals)
    # A file that does not compile is a template, as pip assumes too. No app imports a dependency's own tests.
    files = trees.listing(prefix, lambda path: path.name == "tests").values()
    python.compile([path for path in files if path.suffix == ".py"], prefix, "unchecked-hash")


def _debians_packages(folders: Folders, step: PythonStep) -> list[Unpacked]:
    if not folders.packages:
        return []
    named = [each.package for each in step.distributions if each.supply == Supply.DEBIAN]
    named += ["python3-distutils"] if step.use == PythonUse.COMPILING else []  # which an old setuptools counts on
    others = [each.name for each in step.distributions if each.supply != Supply.DEBIAN]
    has_standard_library = step.use in (PythonUse.RELEASE, PythonUse.COMPILING)
    standard = debian_files.standard_library(folders.packages) if has_standard_library else []
    return [*standard, *debian_files.with_their_needs(folders.packages, named, others)]


def _wheels(directory: BuildDirectory, step: PythonStep) -> list[Path]:
    """Give each wheel its own name again."""
    downloads, links = iter(directory.downloads), []
    for each in step.distributions:
        if each.supply == Supply.WHEEL:
            links.append(directory.source / each.filename)
            links[-1].symlink_to(directory.bundle / "files" / each.filename if each.path else next(downloads))
    return links


def _add_start_script(directory: BuildDirectory, prefix: Path) -> None:
    shutil.copyfile(directory.support / "python_start.py", prefix / layout.SITE / "_crossfleet_start.py")
    (prefix / layout.SITE / "crossfleet.pth").write_text("import _crossfleet_start\n")
    for path in prefix.glob("lib/python3.*/ctypes/util.py"):
        path.write_bytes(path.read_bytes() + _FIND_SHIPPED_LIBRARIES.encode())


def _link(folders: Folders, step: PythonStep, debians: list[Unpacked], originals: dict[Path, Path]) -> None:
    """Ship the libraries that the modules need. A wheel's own files stay as they are, wherever that works."""
    directory, top = folders.directory, folders.directory.prefix
    for folder in (top / "lib", top / HIDDEN, directory.entry / SYMBOLS):
        folder.mkdir()
    libraries = Libraries(folders, top, step.board_libraries)
    binaries = [path for path in trees.listing(top).values() if elf.is_for(directory.library.target, path)]
    for path in binaries:
        libraries.add(path, originals.get(path, path))
    of_wheels = [path for path in binaries if path not in originals]
    if folders.packages:
        package_data.add_libraries(folders, libraries, debian_files.opened_libraries(folders.packages, debians))
    # A minimal board has no certificates. Those of one that has come first.
    certificates = ["ca-certificates"] if step.use == PythonUse.RELEASE else []
    package_data.take(folders, libraries, certificates, [each.package.name for each in debians])

    is_interpreted = step.use == PythonUse.BOARDS_PYTHON
    interpreted = list(libraries.binaries) if is_interpreted else []
    linking.finish(folders, libraries, [], [path for path in libraries.binaries if path not in of_wheels], interpreted)
    for binary in (libraries.binaries[path] for path in of_wheels):
        needs_our_libraries = is_interpreted and top / "lib" in binary.search
        if binary.facts.needed and (binary.facts.has_runpath or binary.facts.is_program or needs_our_libraries):
            linking.relink(folders, binary, [], is_interpreted)
        del libraries.binaries[binary.path]  # a wheel passes no shared_ptr to another
    lock_policy.require_one(folders, libraries, is_compiled_here=False)

    if is_interpreted:
        (top / HIDDEN / INTERPRETED).write_bytes(b"".join(os.fsencode(p.relative_to(top)) + b"\0" for p in interpreted))
        write_json(top / HIDDEN / BOARDS_PYTHON, to_plain(_needs_of_the_board(directory, step)))
    packages = {*shipped_packages.find(folders, libraries, []), *(each.package.name for each in debians)}
    own = [each for each in step.distributions if each.supply in (Supply.WHEEL, Supply.SOURCE)]
    dependencies = [Dependency("pypi", each.name, each.version, each.sha256) for each in own]
    ProjectRecord(packages=sorted(packages), dependencies=dependencies).write(directory.entry)


def _needs_of_the_board(directory: BuildDirectory, step: PythonStep) -> BoardsPython:
    of_the_board = [each for each in step.distributions if each.supply == Supply.BOARD]
    return BoardsPython(
        version=BuildersPython.of(directory).name[len("python") :],
        modules={module: each.package for each in of_the_board for module in each.modules},
        distributions={each.name: each.version for each in of_the_board if each.version},
        packages={each.name: each.package for each in of_the_board if each.version},
        shipped=[each.name for each in step.distributions if each.supply != Supply.BOARD],
    )
