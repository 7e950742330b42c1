---
tensorflow_protos:
  source:
    version: "2.14"
    license: Apache-2.0
    cpe: google:tensorflow
    license_files: [LICENSE]
    origins:
      - debian_source: tensorflow # 2.14.1
        suite: sid
        sha256: 9dfff0627def4e999f66a80d0fb57fd0651d12d525dcd67d6c24f1e9bca72b93
        sha1: 94bfee3774ef7729528c554e484870df42508e32
      - git: https://github.com/tensorflow/tensorflow.git # 2.14.0
        commit: 4dacf3f368eb7965e9b5c3bbdd5193986081c3b2
  needs: [protobuf_host]
  exclude: ["*.cc", "*.h", "*.py", "*.mlir", "*.pbtxt", tensorflow/lite, tensorflow/compiler, tensorflow/python, third_party]
  disk_mb: 200
  steps:
    - script: generate.sh

tflite_schema:
  source: tensorflow_protos
  exclude: ["*.cc", "*.py", "*.mlir", "*.pbtxt", tensorflow/compiler, tensorflow/python, third_party]
  disk_mb: 200
  steps:
    - script: take_schema.sh
