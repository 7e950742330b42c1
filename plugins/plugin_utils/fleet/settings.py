"""An app's settings on one board: its unit, its environment and its config. They lie beside the release."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..schema.services import Service
from . import units
from .private_files import as_bytes


@dataclass(frozen=True)
class Settings:
    files: dict[str, str]  # text by path

    @property
    def name(self) -> str:
        sums = {path: hashlib.sha256(as_bytes(text)).hexdigest() for path, text in self.files.items()}
        return name_of_listing(f"{digest}  ./{path}" for path, digest in sums.items())

    @property
    def has_service(self) -> bool:
        return any(path.startswith("crossfleet-") for path in self.files)


def name_of_listing(lines: Iterable[str]) -> str:
    """From what sha256sum prints. So a folder of settings is whole exactly if its listing gives its name."""
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()[:16]


def has_its_files(name: str, listing: list[str]) -> bool:
    """Whether a folder of settings is whole, but for added files. A program's usual mode gives those no hash."""
    return name_of_listing(line for line in listing if not line.startswith("./")) == name


def make_settings(app: str, service: Service | None, config: Mapping[str, str]) -> Settings | None:
    """`config` has the rendered text of each file. An app with neither has no settings."""
    if not (service or config):
        return None
    files = {f"config/{name}": text for name, text in config.items()}
    files["environment"] = _environment_file(service.environment if service else {})
    return Settings(files | (units.service_files(app, service) if service else {}))


def _environment_file(variables: Mapping[str, str]) -> str:
    """systemd and sh read this alike."""
    quoted = {name: re.sub(r'["\\$`]', r"\\\g<0>", value) for name, value in variables.items()}
    return "".join(f'{name}="{value}"\n' for name, value in sorted(quoted.items()))
