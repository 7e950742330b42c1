---
breaking_changes:
  - >-
    A model that fails on ``xnnpack`` now blocks its release, since that is the backend that an app on ``tflite`` gets.
    This also holds for a distribution that 1.1.0 built. Run the playbook ``verify`` to check what is live.
    If your app does not use XNNPACK, give the model ``backends: [cpu]``.
    A model's run in ``report.json`` no longer has the key ``advisory``.
