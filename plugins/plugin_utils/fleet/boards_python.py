"""Whether a board's own Python has what a release needs of it."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from ...module_utils.app_format import PYTHON_SUITES, BoardsPython, normal_name
from ...module_utils.errors import some_of
from .board import Call, Reply

# It imports none of the modules, which might reach for the hardware.
_SCRIPT = """
import sys
print("python %d.%d" % sys.version_info[:2])
import importlib.metadata, importlib.util
for name in sys.argv[1:]:
    if importlib.util.find_spec(name): print("module", name)
for each in importlib.metadata.distributions():
    print("distribution", each.metadata["Name"], each.version)
"""


def call(needs: BoardsPython) -> Call:
    return Call.of("describe_python", _SCRIPT, *sorted(needs.modules))


def refusals(needs: BoardsPython, reply: Reply) -> Iterator[str]:
    said = reply.text("python")
    version = next(iter(re.findall(r"(?m)^python (\d\.\d{1,2})$", said)), "")
    if version and version != needs.version:
        suite = PYTHON_SUITES.get(version)
        remedy = f"an app of its own, with the line: suite: {suite}" if suite else "a newer system"
        yield f"The release is for the board's own Python {needs.version}, and this one has {version}. Give it {remedy}"
        return
    modules = re.findall(r"(?m)^module (\S+)$", said)
    listed = re.findall(r"(?m)^distribution (\S{1,100}) (\S{1,40})$", said)
    has = {normal_name(name): number for name, number in reversed(listed)}

    lacking = {} if version else {"the interpreter": "python3"}
    lacking |= {name: package for name, package in needs.modules.items() if name not in modules}
    lacking |= {name: needs.packages[name] for name in needs.distributions if name not in has}
    if lacking:
        command = shlex.join(["sudo", "apt", "install", *sorted(set(lacking.values()))])
        yield f"The release uses the board's own Python, which lacks {some_of(list(lacking))}. Run there: {command}"
    for name, wanted in needs.distributions.items():
        if has.get(name, wanted) != wanted:
            yield (
                f"The release is for {name} {wanted}, and the board has {has[name]}. Upgrade {needs.packages[name]} "
                "there, or name its repository in the app's repositories."
            )
    if replaced := [name for name in needs.shipped if name in has]:
        listed_versions = some_of([f"{name} {has[name]}" for name in replaced])
        yield (
            f"The release has its own in place of the board's {listed_versions}, which the board's packages count on. "
            "To use the board's, add their Debian packages to the app's packages, as `dpkg -S` names them there."
        )
