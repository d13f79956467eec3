import threading
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import pytest

from simlib.batch.workers import Job


def test_a_pool_that_is_closed_with_work_waiting_says_so():
    go_on, pool = threading.Event(), ThreadPoolExecutor(1)
    pool.submit(go_on.wait)
    job = Job(pool, int)
    pool.shutdown(wait=False, cancel_futures=True)
    go_on.set()
    with pytest.raises(BrokenExecutor, match="closed before its work was done"):
        job.result(lambda done: None)


def test_a_dask_client_that_is_closed_during_a_run_says_so():
    distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        job = Job(client.get_executor(), int)
        with pytest.raises(BrokenExecutor, match="closed before its work was done"):
            job.result(lambda done: client.close())
