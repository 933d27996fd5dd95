"""The short runs of the storm. docs/deploying.md has the long ones."""

from tests.cluster.rig import cluster, embedded
from tests.cluster.storm import Storm


async def test_three_nodes_lose_nothing_whichever_part_dies(tmp_path, postgres, redis_server):
    async with cluster(tmp_path, postgres, redis_server) as rig:
        counts = await Storm(rig, seed=1, faults=len(rig.faults), commands=1200, tables=4).run()
    assert all(counts[fault.__name__] for fault in rig.faults)
    assert counts["acked"] >= 1200
    assert counts["witnessed"] > 0


async def test_the_embedded_store_loses_nothing_when_its_server_is_killed(tmp_path):
    async with embedded(tmp_path) as rig:
        counts = await Storm(rig, seed=1, faults=3, commands=800, tables=4).run()
    assert counts["kill_node"] == 3
    assert counts["witnessed"] > 0
