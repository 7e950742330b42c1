"""Adding models to the stacks that can run them: their files, a runner, and a check for each."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ...module_utils.builder.planned import ScriptStep
from ...module_utils.errors import CrossfleetError
from ..manifest import Check, Judge, ModelRun
from ..models import folders
from ..schema.apps import App
from ..schema.models import ModelSettings
from ..schema.names import unknown
from ..schema.stacks import ModelSupport
from . import origins
from .builds import RECIPES, BuildDefinition, Bundle, SourceDefinition
from .catalog import Catalog
from .stacks import ShippedFiles, StackDefinition

Models = Mapping[str, ModelSettings]

_RUN = 'cd "$CROSSFLEET_RELEASE" && exec bin/crossfleet-run bin/crossfleet-model "$@"'
_KNOWN_ANSWERS = "models"  # the name of their check


def check_names(models: Models, apps: Mapping[str, App], catalog: Catalog) -> None:
    able = {name: stack.models for name, stack in catalog.stacks.items() if stack.models}
    able |= {name: able[app.stack] for name, app in apps.items() if app.stack in able}
    for name, model in models.items():
        fitting = {stack: support for stack, support in able.items() if support.format == model.format}
        for stack in model.stacks:
            if stack not in fitting:
                what = f".{model.format} files" if stack in able else "models"
                raise CrossfleetError(
                    f"crossfleet_models.{name}: {stack} runs no {what}. These do: {', '.join(fitting)}."
                )
        backends = {backend for stack in model.stacks or fitting for backend in fitting[stack].backends}
        for backend in model.backends:
            if backend not in backends:
                raise CrossfleetError(f"crossfleet_models.{name}: {unknown('backend', backend, backends)}")


def unchecked(stacks: list[StackDefinition], models: Models) -> list[str]:
    """The models that none of these stacks takes."""
    return [name for name, model in models.items() if stacks and not any(_backends(model, each) for each in stacks)]


def runtimes_for(catalog: Catalog, target: str, formats: Collection[str], own_sources: Collection[str]) -> list[str]:
    """The stacks that can be built for a target, and that run models of one of these formats."""
    architecture = catalog.targets[target].architecture

    def can_have(stack: StackDefinition) -> bool:
        published = map(origins.architecture_of, catalog.builds[stack.name].source.origins)
        has_origin = stack.name in own_sources or any(each in (None, architecture) for each in published)
        is_prebuilt = bool(catalog.builds[stack.name].otherwise)
        return (has_origin or not is_prebuilt) and not (stack.needs_neon and architecture == "armel")

    return [
        name
        for name, each in catalog.stacks.items()
        if each.models and each.models.format in formats and can_have(each)
    ]


def extended(catalog: Catalog, wanted: Iterable[str], models: Models, output_dir: Path) -> Catalog:
    """Add the models to the wanted stacks. This writes the models' folders in `output_dir`, unless they are there."""
    stacks = dict(catalog.stacks)
    builds = dict(catalog.builds)
    for name in wanted:
        stack = stacks[name]
        found = _models_of(stack, stack.models, models, output_dir) if stack.models else []
        if found:
            stacks[name] = _with_models(stack, [check for check, _ in found])
            source = SourceDefinition(bundle=Bundle(files=tuple(folder.path for _, folder in found)))
            builds[f"{name}_models"] = BuildDefinition(
                [ScriptStep("keep.sh")], RECIPES / "models/files", source, disk_mb=10
            )
    return dataclasses.replace(catalog, stacks=stacks, builds=builds)


def _models_of(
    stack: StackDefinition, support: ModelSupport, models: Models, output_dir: Path
) -> list[tuple[Check, folders.ModelFolder]]:
    found = []
    if support.format == "tflite" and not stack.uses:
        folder = folders.known_answers(output_dir)
        runs = [dataclasses.replace(run, optional=True) for run in _runs(folder, support, support.backends)]
        found.append((_check(_KNOWN_ANSWERS, stack, runs), folder))
    for name, model in models.items():
        if backends := _backends(model, stack):
            folder = folders.users_model(output_dir, name, model)
            runs = _runs(folder, support, backends, model.threads)
            if not model.backends:  # a delegate that the user has named must take some of the model
                runs = [dataclasses.replace(run, fallback=support.fallbacks.get(run.backend, "")) for run in runs]
            found.append((_check(f"model_{name}", stack, runs), folder))
    return found


def _backends(model: ModelSettings, stack: StackDefinition) -> list[str]:
    """On which of a stack's backends a model is checked. An app takes the models of the stack that it uses."""
    is_named = not model.stacks or stack.name in model.stacks or stack.uses in model.stacks
    if not (stack.models and stack.models.format == model.format and is_named):
        return []
    return [backend for backend in stack.models.backends if not model.backends or backend in model.backends]


def _runs(
    folder: folders.ModelFolder, support: ModelSupport, backends: list[str], threads: Sequence[int] = ()
) -> list[ModelRun]:
    return [
        dataclasses.replace(run, backend=backend, threads=count)
        for run in folder.runs
        for backend in backends
        for count in (threads if threads and backend not in support.single_threaded else [0])
    ]


def _check(name: str, stack: StackDefinition, runs: list[ModelRun]) -> Check:
    return Check(name, _RUN, Judge.MODELS, uses=["bin", "env.sh", "runtime", stack.library_dir], models=runs)


def _with_models(stack: StackDefinition, checks: list[Check]) -> StackDefinition:
    shipped = [ShippedFiles(f"{stack.name}_models", ["models"])]
    if stack.models and not stack.uses:  # an app has gathered its runner already
        shipped.append(ShippedFiles(stack.models.runner, ["bin"]))
    return dataclasses.replace(
        stack,
        libraries=[*stack.libraries, *(rule.library for rule in shipped)],
        files=[*stack.files, *shipped],
        checks=[*stack.checks, *checks],
    )
