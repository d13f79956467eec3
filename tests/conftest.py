import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Tests keep out of the user's cache, but share compiled code between runs.
os.environ.setdefault("SIMLIB_CACHE", str(Path(__file__).parent.parent / ".pytest_cache" / "simlib"))
# `planner` learns a hundredth as much, here and in the kernels and commands that the tests start.
os.environ.setdefault("SIMLIB_PLANNER_STEPS", "20000")

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _interrupts_are_heard():
    """A shell starts a job in the background with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
