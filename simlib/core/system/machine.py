"""The cores and the memory that this process may use, which in a container are less than its host has.

Linux limits a container through control groups. They come in two versions, whose files have different names.
"""

import math
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

CGROUPS = Path("/sys/fs/cgroup")  # The control groups are folders in this one.
OWN_CGROUPS = Path("/proc/self/cgroup")  # This file lists the groups that this process belongs to.


class _MemoryNames(NamedTuple):
    """Where one version of control groups gives a group's memory."""

    limit_file: str
    usage_file: str
    reclaimable_key: str  # Under this key, `memory.stat` gives the cached files that could be dropped.


# Version 2 comes first in both. A group's CPU files hold two numbers between them: a quota and its period.
_CPU_FILES = (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
_MEMORY_NAMES = (
    _MemoryNames("memory.max", "memory.current", "inactive_file"),
    _MemoryNames("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


class TooLarge(ValueError):
    """The work would not fit in memory."""


def count_cores() -> int:
    """Return the number of cores that this process can keep busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _control_groups("cpu"):
        for file_names in _CPU_FILES:
            with suppress(OSError, ValueError):  # There is no such file, or its quota is "max".
                text = " ".join((group / name).read_text() for name in file_names)
                quota, period = map(int, text.split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores


def check_memory(what: str, size: int, remedy: str) -> None:
    """Raise `TooLarge` unless `size` bytes are free. The message says `what` needs them, and the remedy."""
    free = free_memory()
    if size > free:
        raise TooLarge(
            f"{what} needs about {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free: {remedy}"
        )


def free_memory() -> int:
    """Return the bytes that this process can still take, under the tightest of its limits."""
    free = int(psutil.virtual_memory().available)
    if hasattr(psutil, "RLIMIT_AS"):
        address_limit, _ = psutil.Process().rlimit(psutil.RLIMIT_AS)  # `ulimit -v` sets this.
        if address_limit > 0:
            free = min(free, address_limit - psutil.Process().memory_info().vms)
    for group in _control_groups("memory"):
        for names in _MEMORY_NAMES:
            with suppress(OSError, ValueError):  # There is no such file, or its limit is "max".
                free = min(free, _free_memory_in(group, names))
    return max(free, 0)


def _free_memory_in(group: Path, names: _MemoryNames) -> int:
    free = int((group / names.limit_file).read_text())
    with suppress(OSError):
        free -= int((group / names.usage_file).read_text())
        statistics = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        free += int(statistics.get(names.reclaimable_key, 0))
    return free


def _control_groups(controller: str) -> Iterator[Path]:
    """Yield the folders of this process's control group and of those above it. Any may set a limit."""
    lines = ["0::/", f"1:{controller}:/"]  # A container's own group is usually mounted as the root.
    with suppress(OSError):
        lines += OWN_CGROUPS.read_text().splitlines()
    for line in dict.fromkeys(lines):
        _, controllers, name = line.split(":", 2)
        if not controllers:  # Version 2 has one tree of groups for all controllers.
            root = CGROUPS
        elif controller in controllers.split(","):
            root = CGROUPS / controller
        else:
            continue
        own_group = Path(name.lstrip("/"))
        for group in (own_group, *own_group.parents):
            yield root / group


def process_stamp(process: psutil.Process) -> str:
    """Return a text that tells a process from a later one with the same id.

    It holds the id and a checksum of the command, since each kernel's command names a file of its own. The
    time of the start would not do, because psutil's `create_time` moves when the clock is set.
    """
    command = ascii(process.cmdline())
    return f"{process.pid} {zlib.crc32(command.encode())}"
