"""Adding models to the stacks that can run them: their files, a runner, and a check for each."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from ...module_utils.builder.planned import ScriptStep
from ...module_utils.errors import CrossfleetError
from ..manifest import Check, Judge, ModelRun, with_floats
from ..models import folders
from ..schema.apps import App
from ..schema.models import ModelChoice, ModelSettings
from ..schema.names import unknown
from ..schema.stacks import ModelSupport
from . import origins
from .builds import RECIPES, BuildDefinition, Bundle, SourceDefinition
from .catalog import Catalog
from .stacks import RUNTIME_FILES, ShippedFiles, StackDefinition

Models = Mapping[str, ModelSettings]

_RUN = 'cd "$CROSSFLEET_RELEASE" && exec bin/crossfleet-run bin/crossfleet-model "$@"'
# The loader takes the last of its options --library-path.
_RUN_APART = (
    'cd "$CROSSFLEET_RELEASE" && . ./env.sh && exec bin/crossfleet-run --library-path '
    '"${{CROSSFLEET_RUNTIME:+$CROSSFLEET_RUNTIME:}}$PWD/{folder}/{libraries}" {folder}/bin/crossfleet-model "$@"'
)
_KNOWN_ANSWERS = "models"  # the name of their check


def check_names(models: Models, apps: Mapping[str, App], catalog: Catalog) -> None:
    able = {name: stack.models for name, stack in catalog.stacks.items() if stack.models}
    able |= {name: able[app.stack] for name, app in apps.items() if app.stack in able}
    for name, model in models.items():
        fitting = {stack: support for stack, support in able.items() if support.takes(model.format)}
        runtimes = [stack for stack in fitting if stack not in apps]
        if model.runtime_stack not in runtimes:
            raise CrossfleetError(f"crossfleet_models.{name}.runtime: {unknown('runtime', model.runtime, runtimes)}")
        fitting |= {app: fitting[model.runtime_stack] for app in model.stacks if app in apps and app not in fitting}
        for stack in model.stacks:
            if stack not in fitting:
                what = f"{model.format} models" if stack in able else "models"
                raise CrossfleetError(
                    f"crossfleet_models.{name}: {stack} runs no {what}. Any app does, and these: {', '.join(runtimes)}."
                )
        backends = {backend for stack in model.stacks or fitting for backend in fitting[stack].backends}
        for backend in model.backends:
            if backend not in backends:
                raise CrossfleetError(f"crossfleet_models.{name}: {unknown('backend', backend, backends)}")


def check_choices(
    choices: Mapping[str, ModelChoice], models: Models, apps: Mapping[str, App], catalog: Catalog
) -> None:
    """A run that only deploys may define no models. Their names are then checked against the build."""
    for name, choice in choices.items():
        where = f"crossfleet_model_choices.{name}"
        if models and name not in models:
            raise CrossfleetError(f"{where}: {unknown('model', name, models)}")
        runtimes = {stack: each.models for stack, each in catalog.stacks.items() if each.models}
        if choice.stack not in (*runtimes, *apps):
            raise CrossfleetError(f"{where}: {unknown('stack', choice.stack, [*runtimes, *apps])}")
        support = runtimes.get((apps[choice.stack].stack or "") if choice.stack in apps else choice.stack)
        if name in models and choice.stack in apps and not (support and support.takes(models[name].format)):
            support = runtimes[models[name].runtime_stack]
        if support and choice.backend not in support.backends:
            raise CrossfleetError(f"{where}: {unknown('backend', choice.backend, support.backends)}")


def unchecked(stacks: list[StackDefinition], models: Models) -> list[str]:
    """The models that none of these stacks takes."""

    def is_taken(model: ModelSettings) -> bool:
        return any(_backends(model, each) or _needs_a_runtime(model, each) for each in stacks)

    return [name for name, model in models.items() if stacks and not is_taken(model)]


def runtimes_for(catalog: Catalog, target: str, own_sources: Collection[str]) -> list[str]:
    """The stacks that can be built for a target, and that run models."""
    architecture = catalog.targets[target].architecture

    def can_have(stack: StackDefinition) -> bool:
        build = catalog.builds[stack.name]
        published = map(origins.architecture_of, build.source.origins)
        has_origin = stack.name in own_sources or any(each in (None, architecture) for each in published)
        is_prebuilt = bool(build.otherwise) and not build.fallback
        return (has_origin or not is_prebuilt) and not (stack.needs_neon and architecture == "armel")

    return [name for name, each in catalog.stacks.items() if each.models and can_have(each)]


def extended(catalog: Catalog, wanted: Iterable[str], models: Models, output_dir: Path) -> Catalog:
    """Add the models to the wanted stacks. This writes the models' folders in `output_dir`, unless they are there."""
    stacks = dict(catalog.stacks)
    builds = dict(catalog.builds)
    for name in wanted:
        stack = stacks[name]
        found = _models_of(stack, stack.models, models, output_dir) if stack.models else []
        if found:
            stacks[name] = _with_models(stack, [check for check, _ in found])
        for key, model in models.items():
            runtime = catalog.stacks[model.runtime_stack]
            if not (runtime.models and _needs_a_runtime(model, stack)):
                continue
            as_its_user = dataclasses.replace(runtime, name=name, uses=runtime.name)
            more = _models_of(as_its_user, runtime.models, {key: model}, output_dir)
            stacks[name] = _with_a_runtime(stacks[name], runtime, runtime.models, [check for check, _ in more])
            found += more
        if found:
            source = SourceDefinition(bundle=Bundle(files=tuple(folder.path for _, folder in found)))
            builds[f"{name}_models"] = BuildDefinition(
                [ScriptStep("keep.sh")], RECIPES / "models/files", source, disk_mb=10
            )
    return dataclasses.replace(catalog, stacks=stacks, builds=builds)


def _needs_a_runtime(model: ModelSettings, stack: StackDefinition) -> bool:
    """Whether it is to be checked in an app whose own stack, if it has one, cannot run it."""
    return stack.name in model.stacks and not (stack.models and stack.models.takes(model.format))


def _with_a_runtime(
    app: StackDefinition, runtime: StackDefinition, support: ModelSupport, checks: list[Check]
) -> StackDefinition:
    """The runtime lies in a folder of its own, where none of the app's programs finds it."""
    folder = f"runners/{runtime.name}"
    shipped = [
        ShippedFiles(f"{app.name}_models", ["models"]),
        ShippedFiles(support.runner, ["bin"], folder),
        *RUNTIME_FILES,
    ]
    for rule in runtime.files:
        if patterns := [
            each for each in rule.patterns if os.path.normpath(f"{rule.to}/{each}").startswith(runtime.library_dir)
        ]:
            shipped.append(ShippedFiles(rule.library, patterns, os.path.normpath(f"{folder}/{rule.to}")))
    command = _RUN_APART.format(folder=folder, libraries=runtime.library_dir)
    own = [dataclasses.replace(check, run=command, uses=["env.sh", "runtime", folder]) for check in checks]
    return dataclasses.replace(
        app,
        libraries=list(dict.fromkeys([*app.libraries, *(rule.library for rule in shipped)])),
        files=[*app.files, *(rule for rule in shipped if rule not in app.files)],
        checks=[*app.checks, *own],
        needs_neon=app.needs_neon or runtime.needs_neon,
        memory_mb=max(app.memory_mb, runtime.memory_mb),
        has_programs=True,
    )


def _models_of(
    stack: StackDefinition, support: ModelSupport, models: Models, output_dir: Path
) -> list[tuple[Check, folders.ModelFolder]]:
    found = []
    if support.format == "tflite" and not stack.uses:
        folder = folders.known_answers(output_dir)
        runs = [dataclasses.replace(run, optional=True) for run in _runs(folder, support, support.usual_backends)]
        found.append((_check(_KNOWN_ANSWERS, stack, runs), folder))
    for name, model in models.items():
        if backends := _backends(model, stack):
            folder = folders.users_model(output_dir, name, model, support.format)
            runs = _runs(folder, support, backends, model.threads)
            if not model.backends:  # a delegate that the user has named must take some of the model
                runs = [dataclasses.replace(run, fallback=support.fallbacks.get(run.backend, "")) for run in runs]
            found.append((_check(f"model_{name}", stack, with_floats(runs)), folder))
    return found


def _backends(model: ModelSettings, stack: StackDefinition) -> list[str]:
    """On which of a stack's backends a model is checked. An app takes the models of the stack that it uses."""
    is_named = not model.stacks or stack.name in model.stacks or stack.uses in model.stacks
    if not (stack.models and stack.models.takes(model.format) and is_named):
        return []
    return [backend for backend in stack.models.backends if backend in (model.backends or stack.models.usual_backends)]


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
