"""The public variables. Each is a field here, without the prefix `crossfleet_`."""

from __future__ import annotations

import difflib
import functools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag

from . import coercion
from .apps import Apps
from .base import PREFIX, Model, parse
from .models import ModelChoices, Models
from .recipes import Recipes
from .releases import Release
from .rollouts import AmountField, CanariesField, WaveSize
from .sources import SourceOverride
from .targets import OwnTargets
from .times import Duration, WindowField
from .values import (
    AS_MAPPING,
    AS_WORDS,
    BY_NAME,
    CommaList,
    DebianName,
    Name,
    Names,
    Number,
    Scalar,
    Switch,
    Text,
    Trimmed,
    Whole,
    by_shape,
    optional_choice,
    rule,
)

DEFAULT_STACKS = ["armnn_classic"]
DEFAULT_LOCK_FILE = "crossfleet.lock"
DEBIAN_SNAPSHOT = "https://snapshot.debian.org"
# As a user would type them. Defaults are read like any other value.
_ALL: Any = "100%"
_NONE: Any = 0
_FIVE_MINUTES: Any = "5min"


def check_cache_dir(path: str) -> str:
    expanded = os.path.expanduser(path)
    odd = re.search(r"[^\w./@+-]", expanded)
    if odd or not path:
        what = f"has {odd[0]!r} in its path" if odd else "is empty"
        raise ValueError(
            f"the cache folder '{expanded}' {what}, which Boost's and CMake's builds cannot take. "
            "Give a path of letters, digits and . _ - + @ only."
        )
    return path


def _empty_is_none(typed: object) -> object:
    return None if typed == "" else typed


def _bytes(typed: object) -> object:
    if typed in ("", None):
        return None
    try:
        return coercion.to_bytes(str(typed))
    except ValueError:
        raise ValueError(f"{typed!r} is no size. Write it as 5GB.") from None


def _rate(typed: object) -> int | None:
    """A rate in bytes a second. Links are sold in bits, so a unit that could be either is refused."""
    text = "" if typed is None else str(typed).strip()
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *([kKmMgG]?)(B|(?i:bit|bits|bps)|)(?:/s)?", text or "0")
    if not found:
        raise ValueError(f"{typed!r} is no clear rate. Write bytes a second as 500kB, or bits as 4Mbit.")
    number, prefix, unit = found.groups()
    rate = int(float(number) * 1000 ** " kmg".index(prefix.lower() or " ") / (1 if unit in ("", "B") else 8))
    if float(number) and rate < 1000:
        raise ValueError(f"{typed!r} is under 1 kB a second. Give it a unit, as in 500kB.")
    return rate or None


def _at_least_a_minute(seconds: int) -> int:
    if seconds < 60:
        raise ValueError("it must be at least a minute. Give a time such as 5min or 1h.")
    return seconds


WebAddress = Annotated[
    Trimmed, rule(r"(?i)(https?://[^\s/?#]+[^\s?#]*)?", "Give a URL that starts with http:// or https://.")
]
Rate = Annotated[int | None, BeforeValidator(_rate, json_schema_input_type=int | str)]
CacheDir = Annotated[Text, AfterValidator(check_cache_dir)]
Days = Annotated[Annotated[Number, Field(ge=0)] | None, BeforeValidator(_empty_is_none)]
Size = Annotated[int | None, BeforeValidator(_bytes, json_schema_input_type=int | str)]
NotNegative = Annotated[Whole, Field(ge=0)]
Positive = Annotated[Whole, Field(ge=1)]

# Only a library's recipe can tell whether a value is meant as a switch or as a choice.
_Typed = Annotated[object, BeforeValidator(lambda typed: typed, json_schema_input_type=Scalar | list[Scalar])]
_ByTarget = Annotated[dict[Name, _Typed], Tag("<mapping>")]
OptionValue = Annotated[_ByTarget | Annotated[_Typed, Tag("<other>")], Discriminator(by_shape)]
LibraryOptions = dict[Name, OptionValue]


class Variables(Model):
    """Variables that belong together. TITLE is their heading in the reference."""

    model_config = Model.model_config | {"validate_default": True}

    TITLE: ClassVar[str]
    FOR_THE_WHOLE_RUN: ClassVar[bool] = False

    @classmethod
    def names(cls) -> list[str]:
        return [PREFIX + name for name in cls.model_fields]

    @classmethod
    def read(cls, variables: Mapping[str, object]) -> Self:
        """Take its own from among a host's variables."""
        own = {name.removeprefix(PREFIX): variables[name] for name in cls.names() if name in variables}
        return parse(cls, own, PREFIX)


class BuildVariables(Variables):
    TITLE = "Building"
    FOR_THE_WHOLE_RUN = True

    output_dir: Text = Field("out", description="The folder on the controller for archives, results and reports.")
    cache_dir: CacheDir = Field(
        "~/.cache/crossfleet",
        description="The folder for sources, the store, ccache, logs and the lab. Its path may not have spaces.",
    )
    apps: Annotated[Apps, AS_MAPPING] = Field({}, description="Your own projects by name.")
    lock_file: Text = Field(
        DEFAULT_LOCK_FILE, description="The file on the controller that locks the apps' packages. Commit it."
    )
    update_packages: Switch = Field(False, description="Whether to lock today's versions of the apps' packages.")
    libraries: Annotated[Recipes, AS_MAPPING] = Field({}, description="Recipes for your own libraries, by name.")
    benchmark_stacks: Names = Field(
        [], description="The stacks that the playbook `benchmark` tries. By default, all that a board can have."
    )
    models: Annotated[Models, AS_MAPPING] = Field(
        {},
        description="Your own models by name. Each travels in the releases that can run it, and is checked on their "
        "boards.",
    )
    targets: Annotated[OwnTargets, AS_MAPPING] = Field(
        {}, description="Your own targets by name, each with a `base`, and a `toolchain`, a `sysroot` or `flags`."
    )
    sources: Annotated[dict[Name, SourceOverride], BY_NAME, AS_MAPPING] = Field(
        {}, description="For each library, another `version` with its `origins`, a local `path`, or `patches`."
    )
    options: Annotated[dict[Name, LibraryOptions], BY_NAME, AS_MAPPING] = Field(
        {}, description="For each library, its build options, such as `debug` for `compute_library`."
    )
    tuning: Switch = Field(
        True,
        description="Whether to use unity batches and the other short cuts. If false, each library is built as "
        "upstream does it.",
    )
    jobs: NotNegative = Field(
        0,
        description="How many compilers the first builder runs at once. 0 means one for each core that has 2 GB of "
        "free memory.",
    )
    debian_mirror: Text = Field(
        "", description="The URL of a Debian mirror. If empty, the builder's own, or else debootstrap's."
    )
    debian_snapshot: Text = Field(
        DEBIAN_SNAPSHOT,
        description="The URL of Debian's snapshot service, for pinned files that the mirror does not give. If empty, "
        "none is asked.",
    )
    offline_dir: Text = Field(
        "", description="A folder on the builder, as the gather playbook made it. If set, no source is downloaded."
    )
    shared_store: Text = Field(
        "", description="A folder on the builder, or an HTTP URL, from which finished libraries are taken."
    )
    shared_store_writable: Switch = Field(
        False, description="Whether finished libraries are also put in the shared store."
    )
    shared_store_own: Switch = Field(
        False,
        description="Whether your apps, libraries, models, sources and patches, and what is built on them, are put "
        "there too.",
    )
    shared_store_public_keys: CommaList = Field(
        [],
        description="SSH public keys, each as its `.pub` file holds it. If set, the shared store's entries count only "
        "if one of them signed.",
    )
    shared_store_signing_key: Text = Field(
        "", description="The path on the builder of a private SSH key, which signs what is put in the shared store."
    )
    keep_builds: Positive = Field(
        10,
        description="How many builds of each stack and target the output folder and the registry keep, beside those "
        "that are in use.",
    )
    store_max_days: Days = Field(
        None, description="The store playbook removes entries that no build has used for more days than this."
    )
    store_max_size: Size = Field(
        None,
        description="The store playbook removes the entries used longest ago until the rest fit this size, such as "
        "`5GB`.",
    )
    farm_port: NotNegative = Field(0, description="The loopback port on which workers listen. 0 means any free one.")
    farm_addresses: Annotated[dict[Text, Text], AS_MAPPING] = Field(
        {},
        description="It has no effect, since workers are reached through Ansible's own SSH settings.",
    )

    @property
    def lock_path(self) -> Path:
        return Path(self.lock_file.strip() or DEFAULT_LOCK_FILE).expanduser().resolve()


class BoardVariables(Variables):
    TITLE = "Each board"

    stacks: Names = Field(
        DEFAULT_STACKS,
        min_length=1,
        description="The stacks and apps that the board gets. If there are apps, all of them are the default.",
    )
    target: Name = Field(
        "", description="The target that the board's stacks are built for. If empty, the preset that suits the board."
    )
    release: Release = Field(
        "",
        description="The build that `deploy` ships and `rollback` goes to: a version or a release's hash, or a "
        "mapping from stacks to those. If empty or `latest`, the latest build.",
    )
    keep_releases: Positive = Field(
        3, description="How many releases of each stack the board keeps, counting the live one. A rollback needs 2."
    )
    lock_wait: NotNegative = Field(
        90,
        description="Seconds to wait while another controller holds the board's lock. A dead controller's lock "
        "lapses in 60.",
    )
    upload_limit: Rate = Field(
        None,
        description="The most that the board is sent in a second, such as `500kB` or `4Mbit`. 0 means no limit.",
    )
    allow_volatile_home: Switch = Field(
        False,
        description="Whether to deploy to a home that the next boot will forget, as under a read-only overlay. "
        "It is true for an emulated board.",
    )
    run_checks: Switch = Field(
        True, description="If false, releases are activated unchecked, and the report says that each check was skipped."
    )
    check_timeout: NotNegative = Field(
        0,
        description="The time limit, in seconds, for each command of a check. With 0, each check has its stack's "
        "limit.",
    )
    test_retries: NotNegative = Field(
        0, description="How many more times to run a test that fails. If it then passes, the check is `flaky`."
    )
    expected_failures: Annotated[dict[Text, Text], AS_MAPPING] = Field(
        {},
        description="Tests that may fail without failing their check, each by its name, with the reason as the value.",
    )
    split_tests: Switch = Field(
        False,
        description="Whether the boards of one kind in a wave share each test suite, so that every test runs on just "
        "one of them. It has effect only in the collection's playbooks.",
    )
    model_choices: ModelChoices = Field(
        {},
        description="For each model, the one backend on which the board checks it in a stack. The playbook `benchmark` "
        "prints it.",
    )
    before_activate: Text = Field(
        "",
        description="A shell command to run on the board before a release goes live. If it fails, the release does "
        "not.",
    )
    after_activate: Text = Field(
        "",
        description="A shell command to run on the board once a release is live. If it fails, the board is rolled "
        "back.",
    )
    health_check: Text = Field(
        "", description="A shell command to run on the board last of all. If it fails, the board is rolled back."
    )
    hook_timeout: Positive = Field(300, description="The time limit, in seconds, for each of those three commands.")
    command: Text = Field(
        "",
        description="What `run` or `dev` runs, for `sh`, or `debug` attaches to. If empty, the board's first app.",
    )
    often_off: Duration = Field(
        0, description="For how long the board may be off, such as `7d`, before its absence fails a run."
    )
    pull: Switch = Field(False, description="Whether the board fetches its orders from the registry by itself.")
    registry_url: WebAddress = Field(
        "",
        description="The URL at which the board reaches the registry. By default, `crossfleet_registry` without its "
        "password, if that is a URL. With none, the board takes only USB sticks.",
    )
    pull_interval: Annotated[Duration, AfterValidator(_at_least_a_minute)] = Field(
        default=_FIVE_MINUTES, description="How often a board that pulls asks for a new order. `enroll` sets it."
    )
    window: WindowField = Field(
        None,
        description="When a board that pulls may switch, in its own time zone, such as `02:00-04:00` or "
        "`Sat,Sun 22:00-06:00`. If empty, at any time.",
    )


def service_state(typed: object) -> object:
    state = optional_choice(typed)
    return {"start": "started", "stop": "stopped", "restart": "restarted"}.get(state or "", state)


ServiceStateName = Annotated[Literal["started", "stopped", "restarted"] | None, BeforeValidator(service_state)]


class OperationVariables(Variables):
    TITLE = "Logs, services and removal"

    log_lines: Annotated[Whole, Field(ge=1, le=1_000_000)] = Field(
        100, description="How many of a service's last lines the playbook `logs` takes."
    )
    log_since: Text = Field(
        "", description="The time from which it takes them, as journalctl reads it, such as `-1h` or `yesterday`."
    )
    log_fetch: Switch = Field(
        False, description="Whether it writes them to `logs/` in the output folder, in place of showing them."
    )
    service_state: ServiceStateName = Field(
        None, description="For the playbook `service`: `started`, `stopped` or `restarted`."
    )
    service: Name = Field("", description="The one service that `logs` or `service` is for. If empty, all.")
    reboot_timeout: Positive = Field(
        600, description="Seconds that the playbook `reboot` waits for a board and its services to come back."
    )
    remove: Names = Field([], description="The apps or stacks that the playbook `remove` takes off the board.")
    remove_data: Switch = Field(False, description="Whether it deletes their data folders and rescued files too.")


class RolloutVariables(Variables):
    TITLE = "Rollouts"
    FOR_THE_WHOLE_RUN = True

    canaries: CanariesField = Field(
        default=_NONE,
        description="The boards that go first, as a number, a percentage or a list of names. If one fails, the "
        "rollout halts.",
    )
    wave_size: WaveSize = Field(
        default=_ALL, description="How many boards are in each later wave, as a number or a percentage."
    )
    max_failures: AmountField = Field(
        default=_ALL, description="How many boards may fail, as a number or a percentage. One more halts the rollout."
    )
    rollback_on_halt: Switch = Field(
        False, description="Whether a rollout that halts rolls back the boards that it has changed."
    )


class RegistryVariables(Variables):
    TITLE = "The registry"
    FOR_THE_WHOLE_RUN = True

    registry: Trimmed = Field(
        "",
        description="Where a team's builds, history and orders lie: a folder, the URL of an HTTP server that takes "
        "PUT, or `s3://BUCKET/PREFIX`.",
    )
    registry_key: Trimmed = Field(
        "", description="The path of the private SSH key that signs and decrypts what this controller shares there."
    )
    registry_public_keys: CommaList = Field(
        [],
        description="The SSH public keys of all controllers, each as its `.pub` file holds it. By default, that of "
        "`crossfleet_registry_key` alone.",
    )
    registry_grace_days: Annotated[Number, Field(ge=0)] = Field(
        1,
        description="For how many days a file of the registry must have been unneeded before the store playbook "
        "deletes it. With 0, nobody else may be using the registry.",
    )
    publish_anew: Switch = Field(
        False, description="Whether `publish` has boards try again what has failed on them, and so ends a halt."
    )


class ReportVariables(Variables):
    TITLE = "Reports"
    FOR_THE_WHOLE_RUN = True

    merge_from: CommaList = Field(
        [],
        description="For the report playbook: the output folders of other runs, such as slices, whose results join "
        "the report. Wildcards work.",
    )


class BootstrapVariables(Variables):
    TITLE = "Bootstrap"

    bootstrap_key: Text = Field(
        "",
        description="The public key file that bootstrap installs. By default, the one beside "
        "`ansible_ssh_private_key_file`, or else the first of `id_ed25519.pub`, `id_ecdsa.pub` and `id_rsa.pub` in "
        "`~/.ssh`.",
    )
    bootstrap_fingerprint: Text = Field(
        "",
        description="The fingerprint that a board's host key must have, as `ssh-keygen -l` prints it. "
        "Without it, bootstrap asks before it trusts a new key.",
    )
    bootstrap_compiler: Switch = Field(
        False, description="Whether bootstrap installs g++ and pkg-config, with sudo and the board's apt."
    )


class InitVariables(Variables):
    TITLE = "Starting a project"

    init_dir: Text = Field(".", description="The empty folder that the playbook `init` writes to. It need not exist.")


class LabVariables(Variables):
    TITLE = "The lab"

    lab_model: Name = Field("pi4", description="The hardware that an emulated board imitates.")
    lab_machine: Annotated[Literal["light", "vm"], BeforeValidator(optional_choice)] = Field(
        "light", description="`vm` makes an emulated board a whole machine, with a kernel, systemd and disks."
    )
    lab_packages: Annotated[list[DebianName], AS_WORDS] = Field(
        [], description="Debian packages that an emulated board has beside the usual ones, such as `udev` and `apt`."
    )
    lab_suite: Name = Field("bookworm", description="The Debian release of an emulated board, by its code name.")


GROUPS: tuple[type[Variables], ...] = (
    BuildVariables,
    BoardVariables,
    OperationVariables,
    RolloutVariables,
    RegistryVariables,
    ReportVariables,
    BootstrapVariables,
    InitVariables,
    LabVariables,
)
GROUP_OF = {name: group for group in GROUPS for name in group.names()}
# These may use a board's own variables, even where they are set under `all`.
READ_BY_EACH_BOARD = frozenset([*BoardVariables.names(), *OperationVariables.names(), "crossfleet_apps"])


@functools.cache
def is_ours(name: str) -> bool:
    """Whether a variable seems meant for crossfleet, however its prefix is typed."""
    prefix, separator, _ = name.lower().replace("-", "_").partition("_")
    is_near_in_length = abs(len(prefix) - len(PREFIX)) <= 3  # which spares most names the slow comparison
    return bool(separator) and is_near_in_length and difflib.SequenceMatcher(None, prefix + "_", PREFIX).ratio() >= 0.9
