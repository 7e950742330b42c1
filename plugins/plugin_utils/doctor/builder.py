"""What the host that compiles needs."""

from __future__ import annotations

from ...module_utils.builder.facts import MB_PER_JOB, Builder, BuilderHealth
from ...module_utils.builder.imitation import Obstacle
from .findings import Finding

LEAST_MB, AMPLE_MB = 500, 3000  # of disk: for `hello`, and for Arm NN


def examine(builder: Builder, condition: BuilderHealth, obstacle: Obstacle | None) -> list[Finding]:
    found = []
    if obstacle and obstacle.user_to_exempt is not None and condition.has_sudo:
        found.append(
            Finding("The first build will add an AppArmor profile for user namespaces, with sudo.", is_fault=False)
        )
    elif obstacle:
        found.append(Finding(obstacle.message))
    if builder.missing:
        names = " ".join(builder.missing)
        if condition.has_sudo:
            found.append(Finding(f"The first build will install {names}, with sudo.", is_fault=False))
        else:
            found.append(Finding(f"It lacks packages, and has no sudo. As root, run: apt-get install {names}"))
    if not condition.is_cache_writable:
        found.append(Finding(f"The cache {builder.cache} cannot be written. Set crossfleet_cache_dir to another."))
    if condition.free_mb < AMPLE_MB:
        text = f"The cache's disk has {condition.free_mb} MB free, and Arm NN needs {AMPLE_MB}. Make room there."
        found.append(Finding(text, is_fault=condition.free_mb < LEAST_MB))
    if condition.memory_mb < MB_PER_JOB:
        text = f"It has {condition.memory_mb} MB of memory free, and a compiler may need {MB_PER_JOB}. Add some swap."
        found.append(Finding(text, is_fault=False))
    return found
