---
major_changes:
  - >-
    The stack and role ``ncnn`` build ncnn from source. A model may be ncnn's ``.param`` and ``.bin``, or an ``.onnx`` file, which the
    controller converts with ``pnnx`` and judges against the original.
  - The stack ``onnxruntime`` serves ``armhf`` too, where it is built from the source of version 1.21.
minor_changes:
  - >-
    ``benchmark`` ranks half precision too, gives each run's error and accuracy, and ends with the inventory that chooses the winners through
    ``crossfleet_model_choices``. It now measures a model's ``dataset``, and does not rank a run that is under ``min_accuracy``.
  - The stack ``tflite`` has the backend ``xnnpack_fp16``, which is checked only where a model names it.
  - The roles ``onnxruntime`` and ``tensorflow`` refuse the target ``armv6`` before they build, as their stacks do.
  - An origin may be a Python package's source distribution, as ``sdist``.
  - On ``arm64``, XNNPACK takes up to 11% fewer instructions, with the same int8 results.
breaking_changes:
  - >-
    An app or a library of your own cannot be called ``ncnn``. Nor can a library be called ``ncnn_example``, ``ncnn_runner``, or as one of
    the parts ``onnxruntime_*``. Use the stack, or rename yours. After renaming an app, move its folder ``data`` on each board from
    ``~/crossfleet/ncnn`` to the new name's.
bugfixes:
  - A run for several targets gave them all one version of a stack, even where ``only_for`` gave a target another.
  - >-
    On the stack ``tflite``, XNNPACK gave wrong values after a ``MEAN`` or ``SUM`` that keeps its axes, as in MobileNetV3 and EfficientNet.
