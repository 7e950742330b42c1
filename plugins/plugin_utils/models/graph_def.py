"""The operations of a frozen TensorFlow graph, in a binary or a text file."""

from __future__ import annotations

import importlib.util
import re
import sys
from pathlib import Path
from typing import Any

from ...module_utils.errors import CrossfleetError

MAX_BYTES = 2**31  # protobuf's own limit
# Those fields of TensorFlow's messages that lead to operations: each with its number, and its message if it is no text.
_MESSAGES = {
    "Graph": {"node": (1, "Node"), "library": (2, "Library")},
    "Library": {"function": (1, "Function")},
    "Function": {"signature": (1, "Signature"), "node_def": (3, "Node")},
    "Signature": {"name": (1, "")},
    "Node": {"op": (2, "")},
}


def operations(path: Path) -> list[str]:
    """The operations of a graph and of its functions. A call of a function is no operation."""
    graph = _parse(path)
    functions = [function for library in graph.library for function in library.function]
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    names = {name for node in nodes for name in node.op}
    if not names or not all(re.fullmatch(r"\w+", name, re.ASCII) for name in names):
        raise CrossfleetError(
            f"{path} is cut short, or is no frozen graph. Write a SavedModel or a Keras model as a GraphDef, with "
            "convert_variables_to_constants_v2."
        )
    return sorted(names - {name for function in functions for each in function.signature for name in each.name})


def _parse(path: Path) -> Any:
    """A file that is no graph gives an empty one."""
    if not (importlib.util.find_spec("google") and importlib.util.find_spec("google.protobuf")):
        raise CrossfleetError(f"the controller cannot read a graph. Run: {sys.executable} -m pip install protobuf")
    from google.protobuf import message, text_format

    if path.stat().st_size > MAX_BYTES:
        raise CrossfleetError(f"{path} is past the limit of {MAX_BYTES >> 30} GiB for a graph. Use a smaller one.")
    graph = _graph_class()
    try:
        if path.suffix.lower() in (".pbtxt", ".txt"):
            return text_format.Parse(path.read_text("utf-8-sig"), graph(), allow_unknown_field=True)
        return graph.FromString(path.read_bytes())
    except (message.DecodeError, text_format.ParseError, UnicodeError, RecursionError):
        return graph()


def _graph_class() -> Any:
    from google.protobuf import descriptor_pb2, message_factory

    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="graph.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        described = file.message_type.add(name=name)
        for key, (number, inner) in fields.items():
            kind = field.TYPE_MESSAGE if inner else field.TYPE_STRING
            described.field.add(name=key, number=number, type=kind, type_name=inner or None, label=field.LABEL_REPEATED)
    return message_factory.GetMessages([file])["Graph"]
