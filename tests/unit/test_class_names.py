"""A search for a class's name finds one class."""

import ast
from collections import defaultdict

from support.playbooks import ROOT

# Ansible finds each action plugin's class by this name.
REQUIRED_BY_ANSIBLE = {"ActionModule"}


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for path in sorted(ROOT.glob("plugins/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ClassDef) and node.name not in REQUIRED_BY_ANSIBLE:
                places[node.name].append(str(path.relative_to(ROOT)))
    assert places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
