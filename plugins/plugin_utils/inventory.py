"""Checking an inventory's variables before anything is done."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ..module_utils.errors import CrossfleetError
from .building import built_in, model_stacks, users
from .building.catalog import Catalog
from .schema import COLLECTION
from .schema.apps import without_board_keys
from .schema.base import MAX_FAULTS
from .schema.names import unknown
from .schema.variables import GROUP_OF, BoardVariables, BuildVariables, LabVariables

Values = Mapping[str, object]  # one host's crossfleet variables
Hosts = dict[str, Values]

NO_BOARDS = (
    "The inventory has no boards. Put them in a group named `boards`, and name the inventory with -i; "
    "inventories/lab has three emulated ones. If you used --limit, it must match a board."
)

# While one of these is wrong, a name that is not found may only follow from that.
_DEFINING = ("crossfleet_apps", "crossfleet_libraries", "crossfleet_targets")
# The settings of the whole run that a board's own tasks read too.
_READ_ON_BOARDS = ("crossfleet_output_dir", "crossfleet_apps")


def faults(hosts: Hosts, catalog: Catalog) -> list[str]:
    """What is wrong with the hosts' crossfleet variables. A fault that many hosts share is told once."""
    found: dict[str, str] = {}
    unsound = set()
    for host, name, value in _distinct(hosts):
        try:
            _check_form(name, value)
        except CrossfleetError as error:
            found.setdefault(str(error), host)
            unsound.add(name)
    if unsound.isdisjoint(_DEFINING):
        hosts = {host: {n: v for n, v in values.items() if n not in unsound} for host, values in hosts.items()}
        # A name may be defined for one host and used for another.
        defined = {name: value for values in hosts.values() for name, value in values.items()}
        first_of_each_kind = {_kind(values): host for host, values in reversed(list(hosts.items()))}
        for host in first_of_each_kind.values():
            try:
                _check_names({**defined, **hosts[host]}, hosts[host], catalog)
            except CrossfleetError as error:
                found[str(error)] = host
    return [f"{host}: {fault}" for fault, host in found.items()][:MAX_FAULTS]


def _kind(values: Values) -> str:
    """The same for hosts that differ only in their apps' settings, which define no name."""
    return repr({name: _shared_part(name, values) for name in values})


def _distinct(hosts: Hosts) -> Iterator[tuple[str, str, object]]:
    seen = set()
    for host, values in hosts.items():
        for name, value in values.items():
            if (name, repr(value)) not in seen:
                seen.add((name, repr(value)))
                yield host, name, value


def _check_form(name: str, value: object) -> None:
    if name not in GROUP_OF:
        raise CrossfleetError(unknown("variable", name, GROUP_OF))
    if value is None:
        raise CrossfleetError(f"{name} has no value. Give it one, or remove it.")
    GROUP_OF[name].read({name: value})


def _check_names(everywhere: Mapping[str, object], own: Mapping[str, object], catalog: Catalog) -> None:
    variables = BuildVariables.read(everywhere)
    catalog = users.extended(catalog, variables)
    board = BoardVariables.read(own)
    users.require("crossfleet_stacks", "stack", board.stacks, [*catalog.stacks, *variables.apps])
    if isinstance(board.release, dict):
        users.require("crossfleet_release", "stack", board.release, [*catalog.stacks, *variables.apps])
    model_stacks.check_choices(board.model_choices, variables.models, variables.apps, catalog)
    if "crossfleet_lab_model" in own:
        users.require("crossfleet_lab_model", "model", [LabVariables.read(own).lab_model], _lab_models())
    users.require("crossfleet_target", "target", filter(None, [board.target]), catalog.targets)


def _lab_models() -> list[str]:
    return list(built_in.read_yaml(COLLECTION / "roles/lab/vars/main/models.yml")["__lab_models"])


def run_wide(boards: Hosts, others: Hosts) -> dict[str, object]:
    """The settings of the whole run that are made on the boards, where the driver would not see them."""
    found = {}
    for name, group in GROUP_OF.items():
        if not (boards and group.FOR_THE_WHOLE_RUN):
            continue
        setters = {host: values for host, values in others.items() if name in values and name in _READ_ON_BOARDS}
        _require_one_value(name, {**boards, **setters})
        first = next(iter(boards.values()))
        is_the_builders_own = group is BuildVariables and name not in _READ_ON_BOARDS and name in others["localhost"]
        # Each board keeps its own apps, whose settings may differ and may be secret. The build reads them from a board.
        if name in first and not is_the_builders_own and name != "crossfleet_apps":
            found[name] = first[name]
    return found


def _shared_part(name: str, values: Mapping[str, object]) -> object:
    value = values.get(name, "not set")
    return without_board_keys(value) if name == "crossfleet_apps" else value


def _require_one_value(name: str, hosts: Hosts) -> None:
    examples = {repr(_shared_part(name, values)): host for host, values in hosts.items()}
    if len(examples) > 1:
        seen = ", and ".join(f"{value} for {host}" for value, host in list(examples.items())[:2])
        raise CrossfleetError(f"{name} holds for the whole run, but is {seen}. Set it once, under `all`.")
