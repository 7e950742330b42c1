"""What an app has that may differ from board to board: its services, config and checks, and what it needs there."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .base import Model
from .checks import AppCheck, with_unique_names
from .config import Config
from .services import OnlyService, Service, Services
from .system import GroupName, System
from .values import AS_WORDS, ONE_OR_MANY, Names, rule


def _check(typed: object) -> object:
    return typed if isinstance(typed, Mapping) else {"run": typed}


Checks = Annotated[
    list[Annotated[AppCheck, BeforeValidator(_check, json_schema_input_type=AppCheck | str)]],
    ONE_OR_MANY,
    AfterValidator(with_unique_names),
]
DevicePath = Annotated[str, rule(r"/[\w./:@+-]{1,200}", "Give a device's full path, such as /dev/gpiochip0.")]


class BoardApp(Model):
    """The keys of an app that a deploy reads, with each board's own variables."""

    service: OnlyService = Field(
        None, description="`true`, or the service's settings, to run the main program as a systemd service."
    )
    services: Services = Field({}, description="In place of `service`: several services, by name.")
    uses: Names = Field([], description="The other apps that it needs, such as a model. They change as one with it.")
    system: Annotated[System, BeforeValidator(lambda typed: typed or {})] = Field(
        default_factory=System, description="What it needs of the board that only root can give."
    )
    config: Config = Field({}, description="For each file in `$CROSSFLEET_CONFIG`, the Jinja template that makes it.")
    checks: Checks = Field([], description="Commands that a release must pass.")
    groups: Annotated[list[GroupName], AS_WORDS] = Field([], description="The groups that the login must be in.")
    devices: Annotated[list[DevicePath], AS_WORDS] = Field(
        [], description="The devices that the login must be able to read and write."
    )

    @model_validator(mode="after")
    def _one_form_of_services(self) -> Self:
        if self.service and self.services:
            raise ValueError("it has both service and services. Move the first into the second, under the app's name.")
        return self

    def services_of(self, app: str) -> dict[str, Service]:
        """`service` is short for one service with the app's name."""
        return {app: self.service} if self.service else self.services

    @property
    def commands(self) -> list[AppCheck]:
        """The app's checks without the project's own tests, which are built with it."""
        return [check for check in self.checks if not check.test_command]

    @property
    def has_settings(self) -> bool:
        """Whether it has any but a plain service, which is all that a manifest can tell."""
        has_service_keys = self.service and self.service.model_fields_set
        own = (self.config, self.commands, self.groups, self.devices, self.services, self.uses)
        return bool(any(own) or self.system.model_fields_set or has_service_keys)
