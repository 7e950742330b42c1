#!/usr/bin/env bash
# The C++ code of the messages that the runtime's headers name, and of all that those import.
set -euo pipefail
protoc=("$DEPS/tensorflow_protoc/bin/protoc" --proto_path=. --proto_path="$DEPS/tensorflow_protoc/include")
wanted=(
    tensorflow/core/{example,framework}/*.proto
    tensorflow/core/lib/core/error_codes.proto
    tensorflow/core/profiler/{profiler_options,protobuf/xplane}.proto
    tensorflow/core/protobuf/{config,data_service,debug,device_properties,error_codes,meta_graph,named_tensor,tensor_bundle}.proto
    tensorflow/core/util/{event,saved_tensor_slice}.proto
    tensorflow/tsl/protobuf/{bfc_memory_map,status}.proto
)

for file in "${wanted[@]}"; do
    "${protoc[@]}" --descriptor_set_out="$BUILD/set" --dependency_out="$BUILD/set.d" "$file"
    grep -oE 'tensorflow/[[:alnum:]_/]+\.proto' "$BUILD/set.d"
done | sort -u | xargs "${protoc[@]}" --cpp_out=.
