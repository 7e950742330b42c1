#!/usr/bin/env bash
set -euo pipefail

# An app must see the same classes as the library, so the headers themselves say which build this is.
sed -i 's/^#define TENSORFLOW_TSL_PLATFORM_PLATFORM_H_$/&\n#ifndef IS_MOBILE_PLATFORM\n#define IS_MOBILE_PLATFORM\n#endif/' \
    tensorflow/tsl/platform/platform.h

echo '#define TF_OPTION_REGISTRATION_V2() 0' >tensorflow/core/framework/registration/options.h

# Upstream generates readers of text for builds that lack the whole of protobuf. This one has it.
for name in attr_value tensor types; do
    cp "$RECIPE/pb_text.h" "tensorflow/core/framework/$name.pb_text.h"
done

python3 -B "$RECIPE/bazel_files.py" //tensorflow/core:mobile_srcs >"$BUILD/mobile_sources.txt"
