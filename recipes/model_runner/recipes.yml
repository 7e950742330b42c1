---
armnn_runner:
  needs: [armnn_sdk, armnn]
  needs_option: {armnn: tflite_parser}
  settings: {runtime: armnn}
  disk_mb: 10
  steps: &steps
    - cmake:
        source: $RECIPE

tflite_runner:
  needs: [tflite_sdk]
  settings: {runtime: tflite}
  disk_mb: 10
  steps: *steps

onert_runner:
  needs: [onert_sdk]
  settings: {runtime: onert}
  disk_mb: 10
  steps: *steps

onnxruntime_runner:
  needs: [onnxruntime_sdk]
  settings: {runtime: onnxruntime}
  disk_mb: 10
  steps: *steps

ncnn_runner:
  needs: [ncnn_sdk]
  settings: {runtime: ncnn}
  disk_mb: 10
  steps: *steps
