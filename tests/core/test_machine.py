import os

import psutil
import pytest

from simlib.core.system import machine

GB = 10**9


@pytest.mark.parametrize(
    ("own", "files", "free", "cores"),
    [
        ("0::/", {"memory.max": "max", "cpu.max": "max 100000"}, 64 * GB, 8),
        ("0::/", {"memory.max": 4 * GB, "memory.current": 3.9 * GB, "cpu.max": "150000 100000"}, GB // 10, 2),
        (
            "0::/",
            {"memory.max": 4 * GB, "memory.current": 4 * GB, "memory.stat": f"inactive_file {GB}"},
            GB,
            8,
        ),
        ("0::/a/b", {"a/memory.max": GB, "a/b/memory.max": "max", "a/cpu.max": "50000 100000"}, GB, 1),
        (
            "4:memory:/docker/1\n3:cpu,cpuacct:/docker/1",
            {
                "memory/memory.limit_in_bytes": 2 * GB,
                "memory/memory.usage_in_bytes": GB,
                "cpu/cpu.cfs_quota_us": 300_000,
                "cpu/cpu.cfs_period_us": 100_000,
            },
            GB,
            3,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100_000}, 64 * GB, 8),
    ],
)
def test_a_containers_limits_count(own, files, free, cores, tmp_path, monkeypatch):
    for name, content in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content if isinstance(content, str) else int(content)}\n")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Host", (), {"available": 64 * GB}))
    assert (machine.free_memory(), machine.count_cores()) == (free, cores)


def test_a_process_keeps_its_stamp_when_the_clock_is_set(monkeypatch):
    stamp, started = machine.process_stamp(psutil.Process()), psutil.Process().create_time()
    monkeypatch.setattr(psutil.Process, "create_time", lambda _: started + 3600)
    assert machine.process_stamp(psutil.Process()) == stamp
    monkeypatch.setattr(psutil.Process, "cmdline", lambda _: ["another", "kernel.json"])
    assert machine.process_stamp(psutil.Process()) != stamp
