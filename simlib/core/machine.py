"""What this machine can give."""

import os

import psutil


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def fits_in_memory(what: str, size: int, remedy: str) -> None:
    free = _free_memory()
    if size > free:
        raise ValueError(
            f"{what} needs about {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free: {remedy}"
        )


def _free_memory() -> int:
    free = int(psutil.virtual_memory().available)
    try:  # A container may have less than its host.
        with open("/sys/fs/cgroup/memory.max") as limit:
            return min(free, int(limit.read()))
    except (OSError, ValueError):
        return free
