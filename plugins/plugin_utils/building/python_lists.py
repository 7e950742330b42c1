"""The lists of requirements in a pyproject.toml beside its dependencies: extras, groups, and those of Poetry."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ...module_utils.app_format import normal_name

_FOR_TESTS = ("test", "tests", "testing")
FOR_DEVELOPMENT = (*_FOR_TESTS, "dev")


def name_in(requirement: str) -> str:
    return normal_name(re.split(r"[^\w.-]", requirement.strip())[0])


def of_poetry(table: Mapping[str, Any]) -> list[str]:
    """The table's dependencies with no versions, which Poetry writes in its own way, and which its lock has."""
    lines = []
    for name, typed in table.get("dependencies", {}).items():
        for each in typed if isinstance(typed, list) else [typed]:
            keys = each if isinstance(each, dict) else {}
            if name != "python" and not keys.get("optional"):
                lines.append(_line_of_poetry(name, keys))
    return lines


def _line_of_poetry(name: str, keys: Mapping[str, Any]) -> str:
    line = f"{name}[{','.join(keys['extras'])}]" if keys.get("extras") else name
    markers = [keys["markers"]] if "markers" in keys else []
    markers += [f'sys_platform == "{keys["platform"]}"'] if "platform" in keys else []
    bounds = re.findall(r"(<=|<|>=|>) *([0-9.]+)", keys.get("python", ""))
    markers += [f'python_version {sign} "{version}"' for sign, version in bounds]
    return f"{line} ; " + " and ".join(f"({each})" for each in markers) if markers else line


def for_tests(pyproject: Mapping[str, Any], in_files: Mapping[str, list[str]]) -> list[str]:
    """Of the lists for all development only pytest's plugins count, since the rest is for the builder."""
    project = pyproject.get("project", {})
    groups = pyproject.get("tool", {}).get("poetry", {}).get("group", {})
    lists: dict[str, list[Any]] = defaultdict(list)
    for source in (project.get("optional-dependencies", {}), pyproject.get("dependency-groups", {}), in_files):
        for title, entries in source.items():
            lists[title] += entries
    for title, group in groups.items():
        lists[title] += of_poetry(group)

    wanted = [entry for entry in lists["dev"] if isinstance(entry, str) and entry.startswith("pytest")]
    titles = list(_FOR_TESTS)
    for title in titles:
        for entry in lists[title]:
            if isinstance(entry, dict):
                included = [entry.get("include-group", "")]
            elif name_in(entry) == normal_name(project.get("name", "")):  # an index may have a stranger of that name
                included = re.findall(r"[\w.-]+", entry.partition("[")[2].partition("]")[0])
            else:
                included = []
                wanted.append(entry)
            titles += [each for each in included if each not in titles]
    return list(dict.fromkeys(["pytest", *wanted]))
