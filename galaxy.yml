---
namespace: crossfleet
name: arm
version: 2.0.0
readme: README.md
authors:
  - The crossfleet developers
description: Cross-compile Arm NN, TensorFlow Lite and your apps, ship them to Arm boards, and prove that they work there
license:
  - GPL-3.0-or-later
tags:
  - linux
  - tools
  - arm
  - crosscompile
  - raspberrypi
repository: https://git.example.org/crossfleet/arm # a reserved address, until there is a public one
dependencies: {}
build_ignore:
  - .*
  - "*.tar.gz"
  - "*/__pycache__"
  - ansible.cfg
  - benchmarks
  - crossfleet.lock
  - execution-environment.yml
  - molecule
  - out
  - tests
  - zensical.toml
