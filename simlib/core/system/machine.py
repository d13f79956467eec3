"""What this machine can give, which in a container is less than its host has."""

import math
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

CGROUPS, OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


class TooLarge(ValueError):
    """The work would not fit in memory."""


def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _groups("cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # Version 2, and version 1.
            with suppress(OSError, ValueError):  # No such file, or "max".
                quota, period = map(int, " ".join((group / name).read_text() for name in files).split())
                if quota > 0:
                    count = min(count, math.ceil(quota / period))
    return count


def process_stamp(process: psutil.Process) -> str:
    """Its id and its command, which for a kernel names a file of its own and so tells it from a later one.

    Its start would not do, since psutil's `create_time` moves when the clock is set.
    """
    return f"{process.pid} {zlib.crc32(ascii(process.cmdline()).encode())}"


def fits_in_memory(what: str, size: int, remedy: str) -> None:
    if size > (free := free_memory()):
        raise TooLarge(
            f"{what} needs about {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free: {remedy}"
        )


def free_memory() -> int:
    free = int(psutil.virtual_memory().available)
    if hasattr(psutil, "RLIMIT_AS") and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free = min(free, max(cap - psutil.Process().memory_info().vms, 0))  # As `ulimit -v` sets it.
    for group in _groups("memory"):
        for limit, used, reclaimable in (
            ("memory.max", "memory.current", "inactive_file"),
            ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
        ):
            with suppress(OSError, ValueError):
                room = int((group / limit).read_text())
                with suppress(OSError):
                    room -= int((group / used).read_text())
                    counts = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
                    room += int(counts.get(reclaimable, 0))
                free = min(free, max(room, 0))
    return free


def _groups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it. Any of them may set a limit."""
    lines = ["0::/", f"1:{controller}:/"]  # A container's own group is usually mounted as the root.
    with suppress(OSError):
        lines += OWN_CGROUPS.read_text().splitlines()
    for line in dict.fromkeys(lines):
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            root, own = CGROUPS / controller if controllers else CGROUPS, Path(name.lstrip("/"))
            yield from (root / group for group in (own, *own.parents))
