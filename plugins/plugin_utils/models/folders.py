"""Model cases as folders for a release. They are kept, so that a run with no change loads no model."""

from __future__ import annotations

import dataclasses
import hashlib
import importlib.metadata
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...module_utils import trees
from ...module_utils.files import file_sha256, locked, read_json, replacing, value_sha256, write_json
from ...module_utils.plain import from_plain, to_plain
from ..manifest import ModelRun
from ..output.folder import OutputFolder
from ..schema.models import ModelSettings
from . import limits
from .pack import KNOWN_ANSWERS

if TYPE_CHECKING:
    from .cases import ModelCase

# Raise this when a change to the code changes the files that a model gives.
VERSION = 7
RUNS = 10
_SUFFIXES = {"tflite": "tflite", "onnx": "onnx", "ncnn": "bin"}  # of the file that has the weights


@dataclass(frozen=True)
class ModelFolder:
    path: Path  # its name is the one that it has in a release
    runs: list[ModelRun]  # with no backend yet


def known_answers(output_dir: Path) -> ModelFolder:
    def make() -> Iterable[tuple[str, ModelCase]]:
        from . import cases

        return [(case.name, case) for case in cases.known_answers()]

    return _kept(output_dir, "known.answers", file_sha256(KNOWN_ANSWERS), make, "tflite")  # no user's model has a dot


def users_model(output_dir: Path, name: str, settings: ModelSettings, wanted_format: str = "") -> ModelFolder:
    """The model is converted if the wanted format is not its own."""
    own_format = wanted_format or settings.format
    convert = own_format != settings.format

    def make() -> Iterable[tuple[str, ModelCase]]:
        from . import cases

        return [("", cases.load(name, settings, convert=convert))]

    paths = [settings.file, *([settings.dataset.labels] if settings.dataset else [])]
    for files in (settings.inputs, settings.outputs, settings.dataset.inputs if settings.dataset else []):
        paths += files.values() if isinstance(files, dict) else files
    inputs = [to_plain(settings.model_dump(exclude={"stacks", "backends"})), _contents(paths)]
    if convert:
        name_in_output = f"as.{own_format}/{name}"
        inputs.append([each.version for each in importlib.metadata.distributions(name="pnnx")])
    else:
        name_in_output = name
    folder = _kept(output_dir, name_in_output, inputs, make, _SUFFIXES[own_format])
    terms = settings.model_dump(
        include={"runs", "max_latency_ms", "max_memory_mb", "min_accuracy", "max_accuracy_drop"}
    )
    return ModelFolder(folder.path, [dataclasses.replace(run, **terms) for run in folder.runs])


def _contents(paths: Iterable[Path]) -> list[object]:
    """The files' hashes. A file that is missing or too large is left for `load` to refuse unread."""
    return [path.is_file() and path.stat().st_size <= limits.MAX_BYTES and file_sha256(path) for path in paths]


def _kept(
    output_dir: Path, name: str, inputs: object, make: Callable[[], Iterable[tuple[str, ModelCase]]], suffix: str
) -> ModelFolder:
    output = OutputFolder(output_dir)
    folder = output.model(name)
    record = output.model_record(name)

    def key(watched: list[str]) -> str:
        own = folder.is_dir() and trees.digest(trees.listing(folder))
        return value_sha256([VERSION, inputs, own, _contents(map(Path, watched))])

    with locked(output.models_lock):
        kept = read_json(record) if record.exists() else {}
        if kept.get("key") != key(kept.get("watched", [])):
            made = list(make())
            shutil.rmtree(folder, ignore_errors=True)
            runs = [_write(folder, below, case, suffix, _keep_dataset(output, case)) for below, case in made]
            watched = [str(path) for _, case in made for path in case.parts]
            watched += [str(output.dataset(run.dataset)) for run in runs if run.dataset]
            write_json(record, {"key": key(watched), "watched": watched, "runs": to_plain(runs)})
        return ModelFolder(folder, from_plain(list[ModelRun], read_json(record)["runs"]))


def _keep_dataset(output: OutputFolder, case: ModelCase) -> str:
    """Write a model's dataset, and return its name. Datasets that no model and no build names any more are removed."""
    if not case.dataset:
        return ""
    name = hashlib.sha256(case.dataset).hexdigest()[:16]
    path = output.dataset(name)
    records = output.files_that_name_datasets()
    for other in output.datasets.glob("*.tar.gz"):
        if not any(other.name[:16].encode() in each.read_bytes() for each in records):
            other.unlink()
    with replacing(path) as scratch:
        scratch.write_bytes(case.dataset)
    return name


def _write(top: Path, below: str, case: ModelCase, suffix: str, dataset: str) -> ModelRun:
    operators = "".join(f"{code} {' '.join(name.split())}\n" for code, name in case.operators)
    files = {f"model.{suffix}": case.model, "operators": operators.encode(), "tensors": case.layouts.encode()}
    files |= case.files_beside
    files |= {"signature": case.signature.encode()} if case.signature else {}
    files |= {} if case.threshold is None else {"threshold": str(case.threshold).encode()}
    alternatives = {f"alternative{number}_": answer for number, answer in enumerate(case.alternatives)}
    for kind, tensors in {"input": case.inputs, "expected": case.expected, **alternatives}.items():
        files |= {f"{kind}{number}": data for number, data in enumerate(tensors)}
    (top / below).mkdir(parents=True)
    for name, data in files.items():
        (top / below / name).write_bytes(data)
    folder = Path("models", top.name, below).as_posix()
    judges = [output.argument for output in case.outputs]
    return ModelRun(case.name, "", folder, RUNS, judges, note=case.note, dataset=dataset)
