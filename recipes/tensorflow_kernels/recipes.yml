---
# What `tensorflow` is where no wheel exists: the runtime, with the kernels of the wanted operations.
tensorflow_kernels:
  source: tensorflow_protos
  exclude:
    - "*.py"
    - "*.mlir"
    - "*.pbtxt"
    - "*_test.cc"
    - "*.cu.cc"
    - tensorflow/compiler/[!j]*
    - tensorflow/dtensor
    - tensorflow/lite
    - tensorflow/python
  needs: [gemmlowp, tensorflow_runtime]
  options:
    operations: {kind: names, description: More operations whose kernels are built.}
    graph: {kind: graphs, description: Frozen graphs whose operations are built too.}
  settings:
    # For the example, and for image classifiers such as MobileNet, ResNet and Inception.
    usual: >-
      Add AddV2 ArgMax AvgPool BiasAdd ConcatV2 Const Conv2D DepthwiseConv2dNative FusedBatchNorm FusedBatchNormV3
      Identity MatMul MaxPool Mean Mul NoOp Pack Pad Placeholder RealDiv Relu Relu6 Reshape Rsqrt Shape Softmax Squeeze
      StridedSlice Sub
  disk_mb: 800
  steps:
    - script: build.sh
