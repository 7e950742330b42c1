---
# What `onnxruntime` is where no wheel exists.
onnxruntime_source:
  source: onnxruntime_headers
  # Some of these have headers with the names of those that are used, which would keep files out of unity batches.
  exclude: [csharp, dll, docs, java, js, objectivec, orttraining, python, rust, samples, test, tool, tools, wasm, windows, winml, "*.cu"]
  needs:
    - abseil
    - eigen
    - flatbuffers
    - onnxruntime_date
    - onnxruntime_gsl
    - onnxruntime_json
    - onnxruntime_mp11
    - onnxruntime_onnx
    - onnxruntime_protobuf
    - onnxruntime_re2
    - onnxruntime_re2_tables
    - onnxruntime_safeint
  disk_mb: 1500
  steps:
    - script: prepare.sh
    - cmake:
        source: $RECIPE
        targets: [onnxruntime]
        # Nearly all of these libraries' code is linked, and the linker drops the rest.
        batches:
          - {size: 12, targets: [kernels]}
          - {size: 20, targets: [framework]}
          - {size: 20, targets: [loading]}
        alone: [cpu_provider_factory.cc, onnxruntime_c_api.cc]
        shared:
          - Status # one class, which several namespaces name
          # Tables of constant text.
          - event_category_names_
          - kAttrTypeStrings
          # Static functions of Eigen, which have no state.
          - clear_mark
          - detect_super_cols
          - find_ordering
          - garbage_collection
          - init_rows_cols
          - init_scoring
          - order_children
          - tridiagonal_qr_step

# What ONNX Runtime's own build would download. Each is kept as source, and compiled into its library.
onnxruntime_date:
  source:
    version: 3.0.3
    license: MIT
    license_files: [LICENSE.txt]
    origins:
      - debian_source: howardhinnant-date
        suite: trixie
        sha256: 8c3a3ec7721f0c81601fa823314063d1a73afc1067a3c8da0afddd5da4f6ddf2
        sha1: 0ff17eb231467bfd5c7906d21f8bedc20ecda9f4
  files: null
  disk_mb: 40
  steps:
    - run: cp -a include "$PREFIX"

onnxruntime_gsl:
  source:
    version: 4.0.0
    license: MIT
    license_files: [LICENSE]
    origins:
      - debian_source: ms-gsl
        suite: trixie
        sha256: f0e32cb10654fea91ad56bde89170d78cfbf4363ee0b01d8f097de2ba49f6ce9
        sha1: 909c9540a76fe4b4f71dbbd24126cab3925fb78e
  files: null
  disk_mb: 40
  steps:
    - run: cp -a include "$PREFIX"

onnxruntime_json:
  source:
    version: 3.11.3
    license: MIT
    license_files: [LICENSE.MIT]
    origins:
      - debian_source: nlohmann-json3
        suite: trixie
        sha256: 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406
        sha1: 2074caa675f8097d9b03c0f4976ffc3410170937
  exclude: [docs, tests]
  files: null
  disk_mb: 40
  steps:
    - run: cp -a include "$PREFIX"

onnxruntime_mp11:
  source: boost
  exclude: ["libs/[!m]*", "libs/m[!p]*", doc, test, tools]
  files: null
  disk_mb: 100
  steps:
    # Debian's tarball keeps each library's headers apart, and a release of Boost does not.
    - run: |
        if [ ! -d boost ]; then cd libs/mp11/include; fi
        mkdir "$PREFIX/include" && cp -a --parents boost/mp11 boost/mp11.hpp "$PREFIX/include"

# Later versions need a newer Abseil than ours.
onnxruntime_re2:
  source:
    version: "20220601"
    license: BSD-3-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: re2
        suite: bookworm
        sha256: 3bc61251da3b0b97be40a8a127818c517c62516e4eda11fc901d29496663df54
        sha1: c02d742d548ebd8f00b3481c3f2a65ed321257a8
  files: null
  disk_mb: 40
  steps:
    - run: cp -a re2 util "$PREFIX"

# Debian 12's tarball lacks RE2's generated tables of characters. Debian 13's has them, in the same form.
onnxruntime_re2_tables:
  source:
    version: "20240702"
    license: BSD-3-Clause
    license_files: [LICENSE]
    origins:
      - debian_source: re2
        suite: trixie
        sha256: eb2df807c781601c14a260a507a5bb4509be1ee626024cb45acbd57cb9d4032b
        sha1: 2fac73519fee82f37fa390ead18405850141953b
  files: null
  disk_mb: 40
  steps:
    - run: cp re2/{perl_groups,unicode_casefold,unicode_groups}.cc "$PREFIX"

onnxruntime_safeint:
  source:
    version: 3.0.28a
    license: MIT
    license_files: [LICENSE]
    origins:
      - debian_source: safeint
        suite: trixie
        sha256: 1452fb53eaa0076ac2035d914be9be1f92f8b67746a9b53a084a0649d8e0efe5
        sha1: 534c3db7d82456dc7112cc8d18acada57d157de3
  files: null
  disk_mb: 40
  steps:
    - run: install -D -m 644 -t "$PREFIX/include" SafeInt.hpp
