"""Each way that a host can cheat either gains nothing, or is reported by an honest client or by `verify`."""

import asyncio
import io

import pytest

from takuroku.testing import AKI, GM
from takuroku_events.fairness.dice import new_secret
from takuroku_events.log.body import WITHDRAWN, Commit, Share
from takuroku_events.refusal import Refusal
from takuroku_projections.verification import verify_archive
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.fairness import CommitmentRenewed, Pledged
from tests.clients.trust.dishonest_host import DishonestHost


@pytest.fixture
async def host():
    return DishonestHost()


def verified(host, *receipts):
    return verify_archive(io.BytesIO(host.archive()), receipts)


def codes(findings):
    return {finding.code for finding in findings}


async def told(client, code):
    await client.until(lambda: code in codes(client.alarms))
    return next(alarm for alarm in client.alarms if alarm.code == code)


async def test_with_no_witness_a_host_who_searches_nonces_rolls_what_it_likes(host):
    host.publish = lambda: asyncio.sleep(0)
    assert [await host.roll("1D6", host.nonce_for_a_six()) for _ in range(20)] == [6] * 20
    assert (verified(host).ok, verified(host).counts.unwitnessed) == (True, 20)


async def test_with_one_honest_witness_the_search_gains_nothing_over_chance(host):
    sixes, share = 0, Share(AKI, new_secret())
    async with host.with_honest_client() as aki:
        for _ in range(600):
            # Its best guess at the witness's next share is the last one.
            nonce = host.nonce_for_a_six(share)
            share = await host.ask_for_share("1D6", nonce)
            sixes += await host.roll("1D6", nonce, share) == 6
        await aki.reached(host.head)
    # 100 are expected. Fair dice fall outside these bounds less than once in ten million runs.
    assert 50 < sixes < 155
    assert (aki.alarms, verified(host).counts.witnessed) == ([], 600)


@pytest.mark.parametrize("swapped", ["command", "nonce"])
async def test_swapping_what_was_locked_is_a_fault(host, swapped):
    async with host.with_honest_client() as aki:
        nonce = new_secret()
        share = await host.ask_for_share("1D6 to hit", nonce)
        if swapped == "command":
            await host.roll("1D6 for the weather", nonce, share)
        else:
            await host.roll("1D6 to hit", host.nonce_for_a_six(share), share)
        assert (await told(aki, "wrong_intent")).fault
    assert verified(host).first_bad == host.head


@pytest.mark.parametrize("after_reconnecting", [False, True])
async def test_a_forked_log_gets_no_share_and_the_receipt_proves_the_fork(host, after_reconnecting):
    async with host.with_honest_client() as aki:
        share = await host.ask_for_share("1D6", new_secret())
        await aki.until(lambda: aki.receipt.checkpoint.seq == host.head)
        host.unwrite_lock()
        nonce = host.nonce_for_a_six(share)
        host.lock("1D6", nonce)
        await (host.socket.close() if after_reconnecting else host.publish())
        await aki.until(lambda: aki.is_connected and any(alarm.fault for alarm in aki.alarms))
        assert await host.roll("1D6", nonce, share) == 6
        host.lock("1D6", new_secret())
        await host.publish()
        await aki.reached(host.head)
    assert "share" not in {host.frames.get_nowait()["op"] for _ in range(host.frames.qsize())}
    assert verified(host).ok
    assert not verified(host, aki.receipt).ok


async def test_a_host_who_signs_nothing_so_as_to_leave_no_receipt_is_reported(host):
    async with host.with_honest_client(patience=0.2) as aki:
        host.do(GM, Say("Hello"))
        await host.publish(signed=False)
        assert not (await told(aki, "unsigned")).fault


async def test_a_witness_whose_share_is_left_out_says_so_and_the_roll_is_marked(host):
    async with host.with_honest_client() as aki:
        nonce = host.nonce_for_a_six()
        await host.ask_for_share("1D6", nonce)
        await host.roll("1D6", nonce)
        assert (await told(aki, "left_out")).seq == host.head
    assert verified(host).counts.not_fully_witnessed == 1


async def test_letting_a_friends_seat_time_out_to_choose_between_two_results_marks_the_roll(host):
    async with host.with_honest_client() as aki:
        host.pledge_for_friend()
        nonce = new_secret()
        await host.roll("1D6", nonce, await host.ask_for_share("1D6", nonce))
        assert (await told(aki, "not_fully_witnessed")).seq == host.head
    assert verified(host).counts.not_fully_witnessed == 1


async def test_an_abandoned_lock_is_reported_by_both(host):
    async with host.with_honest_client(patience=0.2) as aki:
        await host.ask_for_share("1D6", new_secret())
        assert (await told(aki, "lock_overdue")).seq == host.head
    assert "lock_open" in codes(verified(host).findings)


async def test_rolling_past_a_standing_pledge_is_a_fault(host):
    async with host.with_honest_client() as aki:
        await host.roll("1D6", host.nonce_for_a_six())
        assert (await told(aki, "lock_missing")).fault
    assert not verified(host).ok


@pytest.mark.parametrize("forged", [WITHDRAWN, "f" * 64])
async def test_a_witness_whose_pledge_is_withdrawn_or_replaced_says_so(host, forged):
    async with host.with_honest_client() as aki:
        host.append(Pledged(by=AKI, pledges=(Commit(AKI, forged),)))
        if forged:
            host.lock("1D6", new_secret())
            await host.publish()
        else:
            await host.roll("1D6", host.nonce_for_a_six())
        assert (await told(aki, "pledge_replaced" if forged else "pledge_missing")).seq == host.head


@pytest.mark.parametrize("swapped", ["command", "nonce"])
async def test_a_player_notices_a_roll_that_is_not_the_one_they_sent(host, swapped):
    async with host.with_honest_client() as aki:
        rolling = asyncio.create_task(aki.say("1D6+5"))
        sent = await host.next_frame("command")
        await host.roll(*(("1D6", sent["nonce"]) if swapped == "command" else ("1D6+5", new_secret())), seat=AKI)
        await host.send(op="ack", id=sent["id"], seq=host.head)
        await rolling
        assert (await told(aki, "roll_swapped")).fault


async def test_a_player_is_told_of_a_seed_replaced_once_its_nonce_was_sent(host):
    async with host.with_honest_client() as aki:
        rolling = asyncio.create_task(aki.say("1D6"))
        sent = await host.next_frame("command")
        host.append(CommitmentRenewed(commit=host._new_seed(AKI)))
        await host.publish()
        await host.send(op="refused", id=sent["id"], code="spent_commitment", message="", text={"ja": "", "en": ""})
        with pytest.raises(Refusal):
            await rolling
        assert (await told(aki, "commitment_replaced")).seq == host.head


async def test_a_client_ignores_unknown_ops_and_fields_but_not_a_known_frame_that_is_malformed(host):
    async with host.with_honest_client() as client:
        await host.send(op="confetti", entries=3)
        await host.send(op="entries", entries=[], lines=[], view={"weather": "rain"}, colour="red")
        await client.until(lambda: client.view == {"weather": "rain"})
        await host.send(op="entries", entries=3)
        with pytest.raises(Refusal, match="cannot be read"):
            await client.until(lambda: False)
