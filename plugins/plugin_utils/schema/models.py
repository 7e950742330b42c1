"""`crossfleet_models`: the user's own models. Their files must exist, but none is opened."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from .base import Model
from .values import BY_NAME, Count, Many, Name, Names, Number, Text, Trimmed, by_shape, existing_file, rule, split_words


def _ending(*suffixes: str) -> AfterValidator:
    def check(path: Path) -> Path:
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"'{path.name}' is not a {' or '.join(suffixes)} file. Convert it, or mend its name.")
        return path

    return AfterValidator(check)


def _archive_alone(paths: list[Path]) -> list[Path]:
    if len(paths) > 1 and any(path.suffix.lower() == ".npz" for path in paths):
        raise ValueError("a .npz file holds all the arrays, and is not a .npy file. Give it alone.")
    return paths


def _each_count(typed: object) -> list[str]:
    if typed is None:
        return []
    return split_words(typed if isinstance(typed, list) else [typed])


# Links stay as they are: a model hub's cache links each name to a file that has no suffix.
_File = Annotated[Path, BeforeValidator(existing_file)]
_InOrder = Annotated[Many[Annotated[_File, _ending(".npy", ".npz")]], AfterValidator(_archive_alone)]
_ByTensor = dict[Text, Annotated[_File, _ending(".npy")]]
_Limit = Annotated[Number, Field(ge=0)]

ArrayFiles = Annotated[
    Annotated[_InOrder, Tag("<other>")] | Annotated[_ByTensor, Tag("<mapping>")], Discriminator(by_shape)
]
Tolerance = Annotated[
    Annotated[_Limit, Tag("<other>")] | Annotated[dict[Text, _Limit], Tag("<mapping>")], Discriminator(by_shape)
]
_Share = Annotated[Number, Field(ge=0, le=1)]
_Rank = Annotated[Count, Field(ge=1)]
_Ranks = Annotated[
    Annotated[_Rank, Tag("<other>")] | Annotated[dict[Text, _Rank], Tag("<mapping>")], Discriminator(by_shape)
]
_Shares = Annotated[
    Annotated[_Share, Tag("<other>")] | Annotated[dict[Text, _Share], Tag("<mapping>")], Discriminator(by_shape)
]
_Threads = Annotated[
    list[Annotated[Count, Field(ge=1, le=256)]],
    BeforeValidator(_each_count, json_schema_input_type=int | str | list[int | str]),
]


class Dataset(Model):
    EXAMPLE = "{inputs: images.npy, labels: labels.npy}"

    inputs: ArrayFiles = Field(description="Like a model's `inputs`, with one more axis in front for the samples.")
    labels: Annotated[_File, _ending(".npy")] = Field(description="A `.npy` file with the class of each sample.")


class ModelSettings(Model):
    EXAMPLE = "{file: model.tflite}"

    file: Annotated[_File, _ending(".tflite", ".onnx", ".param", ".yml", ".yaml")] = Field(
        description="A `.tflite` or `.onnx` file, ncnn's `.param` beside its `.bin`, or a `.yml` for the model builder."
    )
    signature: Trimmed = Field("", description="For a `.tflite` file that has several: the one to run.")
    inputs: ArrayFiles = Field(
        [], description="`.npy` files in the model's order or by tensor name, or one `.npz`. By default, seeded values."
    )
    outputs: ArrayFiles = Field(
        [],
        description="The right answers, in the form of `inputs`. By default, the official interpreter computes them.",
    )
    absolute_tolerance: Tolerance = Field({}, description="The error allowed, for all outputs or by output name.")
    relative_tolerance: Tolerance = Field(
        {}, description="The error allowed as a share of the expected value, for all outputs or by output name."
    )
    top_k: _Ranks = Field({}, description="Judge by whether each side's best class is among this many of the other's.")
    min_cosine: _Shares = Field({}, description="Judge by the cosine similarity with the expected values.")
    dataset: Dataset | None = Field(None, description="Inputs with labels, on which each board finds the accuracy.")
    min_accuracy: _Share = Field(0, description="The least share of the dataset that it must get right.")
    max_accuracy_drop: _Share = Field(1, description="By how much that share may fall below the live release's.")
    threads: _Threads = Field([], description="The numbers of threads to try. By default, each runtime's own.")
    max_latency_ms: _Limit = Field(0, description="The budget for the median latency. 0 means none.")
    max_memory_mb: _Limit = Field(0, description="The budget for the runner's peak memory. 0 means none.")
    runs: Count = Field(10, ge=1, le=100_000, description="How many runs are timed.")
    stacks: Names = Field([], description="The stacks and apps in which it is checked. By default, all with a runtime.")
    runtime: Name = Field(
        "", description="The stack that runs it in an app that has none. By default, the one of the file's format."
    )
    backends: Names = Field([], description="The backends on which it is checked. By default, all but `xnnpack_fp16`.")

    @property
    def format(self) -> str:
        return {".onnx": "onnx", ".param": "ncnn"}.get(self.file.suffix.lower(), "tflite")

    @property
    def runtime_stack(self) -> str:
        return self.runtime or {"onnx": "onnxruntime", "ncnn": "ncnn", "tflite": "tflite"}[self.format]

    @model_validator(mode="after")
    def _accuracy_has_a_dataset(self) -> Self:
        if not self.dataset and (self.min_accuracy or self.max_accuracy_drop < 1):
            raise ValueError(f"it has a limit on accuracy but no dataset. Add one, such as {Dataset.EXAMPLE}.")
        if self.dataset and not self.dataset.inputs:
            raise ValueError("its dataset has no inputs. Name their files.")
        return self

    @model_validator(mode="after")
    def _outputs_have_inputs(self) -> Self:
        if self.outputs and not self.inputs:
            raise ValueError("it has outputs but no inputs. Add the inputs that give them, or remove the outputs.")
        return self


class ModelChoice(Model):
    EXAMPLE = "{stack: ncnn, backend: cpu_fp16, threads: 4}"

    stack: Name = Field(min_length=1, description="The stack or app to which the choice applies.")
    backend: Name = Field(min_length=1, description="The only backend on which the board checks the model there.")
    threads: Count = Field(0, ge=0, le=256, description="The only number of threads. By default, the model's own.")


ModelName = Annotated[Name, rule("[a-z0-9_-]{1,40}", "A model's name is 1 to 40 letters, digits, _ and -. Rename it.")]
Models = Annotated[dict[ModelName, ModelSettings], BY_NAME]
ModelChoices = Annotated[dict[ModelName, ModelChoice], BY_NAME]
