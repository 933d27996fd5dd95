"""The short runs of the storm, in which each kind of fault strikes. docs/test-results.md has the long ones."""

from tests.cluster.rig import cluster, embedded
from tests.cluster.storm import Storm


async def weather(rig):
    counts = await Storm(rig, seed=1, faults=len(rig.faults), commands=800, tables=4, pause=0.02).run()
    assert all(counts[fault.__name__] for fault in rig.faults)
    assert counts["acked"] >= 800
    assert all(counts[kind] for kind in ("witnessed", "erased", "dropped_by_restores"))


async def test_three_nodes_lose_nothing_but_what_a_restore_must(tmp_path, postgres, redis_server):
    async with cluster(tmp_path, postgres, redis_server) as rig:
        await weather(rig)


async def test_the_embedded_store_loses_nothing_but_what_a_restore_must(tmp_path):
    async with embedded(tmp_path) as rig:
        await weather(rig)
