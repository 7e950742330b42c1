#!/usr/bin/env bash
set -euo pipefail
install -D -m 644 -t "$PREFIX/include" include/onnxruntime/core/{session/onnxruntime_*.h,providers/cpu/cpu_provider_factory.h}
