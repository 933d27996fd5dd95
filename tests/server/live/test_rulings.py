"""A ruling on a live table reads what has happened since its subject."""

import io

import pytest

from takuroku import Refusal
from takuroku_projections.verification import verify_archive
from tests.support.seating import seated


async def test_a_void_is_previewed_confirmed_and_verified_with_all_that_came_after_its_subject(server):
    async with seated(server, "cypher", players=["Aki"]) as (gm, aki):
        await gm.reached(await aki.send({"type": "take_ready_made", "key": "sellsword"}))
        (hero,) = gm.view["characters"]
        damage = await gm.send({"type": "deal_damage", "characters": [hero], "amount": 5})
        void = {"type": "void", "seq": damage, "reason": "She dodged"}
        stale = await gm.preview(void)
        setting = await aki.say(":HP=3")
        with pytest.raises(Refusal, match="since its preview"):
            await gm.send(void | {"seen": stale.seen})
        seen = await gm.preview(void)
        assert seen.lines[-1].text.en == f"[ Brigitta ] HP stays as it was set at #{setting}"
        await aki.reached(await gm.send(void | {"seen": seen.seen}))
        assert aki.view["characters"][hero]["character"]["sheet"]["resources"]["HP"]["value"] == 3
        archive = await server.archive({"table": gm.ticket.table, "token": gm.ticket.token})
    report = verify_archive(io.BytesIO(archive))
    assert (report.ok, report.counts.unchecked) == (True, 0)
