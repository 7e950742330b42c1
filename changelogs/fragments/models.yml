---
breaking_changes:
  - >-
    A model that fails on ``xnnpack`` now blocks its release, since that is the backend that an app on ``tflite`` gets.
    This also holds for a distribution that 1.1.0 built. Run the playbook ``verify`` to check what is live.
    If your app does not use XNNPACK, give the model ``backends: [cpu]``.
    A model's run in ``report.json`` no longer has the key ``advisory``.
  - >-
    By default, a quantized model is allowed at most half of the noise that zeroing any one of its layers gives.
    Where the judge cannot tell rounding from such damage, the check fails. Give that model ``top_k``, ``min_cosine``,
    a tolerance, or a ``dataset`` with ``min_accuracy``. Build again, since older distributions keep their wider limits.
  - >-
    A ``.tflite`` file with several signatures needs the key ``signature``. Before, only its first graph was checked.
    Declare one model for each signature that you use.
  - >-
    A model with ``max_accuracy_drop`` fails if the live release's model crashes or times out on the dataset.
    To replace such a release, deploy once without that key.
  - >-
    The model builder refuses ``values`` that lie outside their ``range`` in a ``uint8`` model. It used to clip them.
    Widen the range, or remove it.
bugfixes:
  - >-
    TF Lite gave wrong answers for float layers whose quantized weights have a scale for each channel, as in a MobileNetV2
    with only its weights quantized. ``FULLY_CONNECTED``, ``BATCH_MATMUL``, ``EMBEDDING_LOOKUP`` and ``CONV_2D`` now apply
    the scales, and the recurrent operators refuse such weights. Build and deploy again any app that runs such a model.
  - >-
    The accuracy of a classifier whose only output is one quantized chance was measured as if that were a class's number.
  - >-
    On a CPU with dot-product instructions, such as a Pi 5's, TF Lite crashed in a float layer with quantized weights
    that was given several rows.
