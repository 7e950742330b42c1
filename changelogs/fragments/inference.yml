---
major_changes:
  - The stack ``tflite`` has XNNPACK, which apps get by default. A model's run on the backend ``xnnpack`` blocks a release only if
    its ``backends`` names that.
minor_changes:
  - The stack and role ``onnxruntime`` run ``.onnx`` models on ``arm64``.
  - A model may have dynamic shapes, strings, a ``signature``, ``threads``, and the judges ``top_k`` and ``min_cosine``.
  - A model's ``dataset``, ``min_accuracy`` and ``max_accuracy_drop`` stop a less accurate model from going live.
  - The playbook ``benchmark`` ranks every runtime, backend and number of threads that a board can have.
bugfixes:
  - The default tolerance passes a deep quantized model whose kernels only round differently.
  - The Arm NN runner does not take an empty profile for the backend that was asked for.
  - A cached check of a model is not compared with itself.
