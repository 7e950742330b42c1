---
# qemu-arm has no ARMv8 core, so the 32-bit Pis get the nearest ARMv7 one. `cpuinfo` is what a real board shows,
# but for the part, which is that of the emulated core: XNNPACK uses ARMv8 instructions on any Cortex-A53 or A72.
# plugins/module_utils/board_models.py has what each says of its model, which a build is shown too.
__lab_models:
  # A real one has a hard-float system, but the only Debian that runs on this core is the soft-float one.
  pi0:
    architecture: armel
    qemu_cpu: arm1176
    cores: 1
    cpuinfo:
      model name: ARMv6-compatible processor rev 7 (v6l)
      Features: half thumb fastmult vfp edsp java tls
      CPU implementer: "0x41"
      CPU architecture: 7
      CPU variant: "0x0"
      CPU part: "0xb76"
      CPU revision: 7
  pi3:
    architecture: armhf
    qemu_cpu: cortex-a7
    cpuinfo:
      model name: ARMv7 Processor rev 4 (v7l)
      Features: half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt vfpd32 lpae evtstrm crc32
      CPU implementer: "0x41"
      CPU architecture: 7
      CPU variant: "0x0"
      CPU part: "0xc07"
      CPU revision: 4
  pi4:
    architecture: armhf
    qemu_cpu: cortex-a15
    cpuinfo:
      model name: ARMv7 Processor rev 3 (v7l)
      Features: half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt vfpd32 lpae evtstrm crc32
      CPU implementer: "0x41"
      CPU architecture: 7
      CPU variant: "0x0"
      CPU part: "0xc0f"
      CPU revision: 3
  pi5:
    architecture: arm64
    qemu_cpu: cortex-a76
    cpuinfo:
      Features: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm lrcpc dcpop asimddp
      CPU implementer: "0x41"
      CPU architecture: 8
      CPU variant: "0x4"
      CPU part: "0xd0b"
      CPU revision: 1
  tk1:
    architecture: armhf
    qemu_cpu: cortex-a15
    cpuinfo:
      model name: ARMv7 Processor rev 3 (v7l)
      Features: swp half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt
      CPU implementer: "0x41"
      CPU architecture: 7
      CPU variant: "0x3"
      CPU part: "0xc0f"
      CPU revision: 3
