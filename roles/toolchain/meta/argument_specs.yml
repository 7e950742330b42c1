---
argument_specs:
  main:
    short_description: Install a cross toolchain for Arm
    description:
      - Installs the cross compiler and the build tools on a Debian or Ubuntu host, as root only if one is missing.
      - Writes C(toolchain.cmake) for CMake and C(project-config.jam) for Boost to C(CACHE/toolchains/TARGET).
    options:
      toolchain_target:
        description: What to compile for. C(armhf) is ARMv7 with NEON, and C(arm64) is 64-bit ARMv8.
        type: str
        choices: [armhf, arm64]
      toolchain_cache_dir:
        description: The cache folder.
        type: str
