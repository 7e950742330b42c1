"""All kinds of origin. To add one, implement `Origin`, list it here, and give it a form in schema/sources.py."""

from typing import Union

from .debian import DebianPackages, DebianSource
from .debian_libraries import DebianLibraries, LockedPackages
from .python import PythonFiles
from .upstream import Git, Sdist, Url, Wheel
from .vendored import Crates, GoModules

AnyOrigin = Union[
    Url,
    Git,
    Wheel,
    Sdist,
    DebianSource,
    DebianPackages,
    DebianLibraries,
    LockedPackages,
    PythonFiles,
    Crates,
    GoModules,
]
