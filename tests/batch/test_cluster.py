"""Run by `nox -s cluster`."""

import os
import shutil

import pytest

import curtmap
from tests.formats.openclaw.lines import Database, user
from tests.support import EXAMPLES, contents, curt, save, save_zip

pytestmark = pytest.mark.cluster


def test_a_dask_cluster_gives_the_files_of_one_process(here):
    from distributed import Client, LocalCluster

    for index in range(300):
        save(f"in/{index}.curt", curt(f"text {index}", id=f"{index}_1"))
    save("in/bad.curt", "{")
    save_zip("in/a.zip", {"a.curt": curt("zipped")})
    shutil.copytree(EXAMPLES, "in/examples")
    Database("in/state").put("db", [user("a")])
    alone = curtmap.convert("in", "vcon", "alone")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        client.run(os.chdir, "/")  # Workers elsewhere have another working folder.
        spread = curtmap.convert("in", "vcon", "spread", executor=client.get_executor())
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert (spread.converted, spread.failed, spread.counts) == (305, 1, alone.counts)
    assert contents("spread") == contents("alone")
    assert sum(done.values()) > 2
