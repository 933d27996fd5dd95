import msgspec

from takuroku_events.log.audience import GM_ONLY
from takuroku_events.log.body import WITHDRAWN, Commit
from takuroku_events.log.standing import Standing
from tests.events.handmade_logs import Log


def test_witnesses_are_the_other_seats_in_the_order_of_their_ids_as_strings():
    log = Log("s2")
    log.pledge("s9", "s2", "s10")
    assert [witness.seat for witness in log.standing.witnesses("s2")] == ["s10", "s9"]


def test_an_unlock_spends_every_listed_pledge_and_renews_those_that_answered():
    log = Log("a")
    log.pledge("a", "b", "c")
    before = log.standing.pledges
    log.lock("a")
    log.roll("a", missed=("c",))
    assert log.standing.pledges.keys() == {"a", "b"}
    assert (log.standing.pledges["a"] == before["a"], log.standing.pledges["b"] == before["b"]) == (True, False)
    assert (log.standing.lock, log.standing.lock_seq) == (None, None)


def test_a_pledge_made_while_the_lock_was_open_outlives_it():
    log = Log("a")
    log.pledge("b")
    log.lock("a")
    log.pledge("b")
    fresh = log.standing.pledges
    log.roll("a", missed=("b",))
    assert log.standing.pledges == fresh


def test_an_empty_hash_withdraws_a_pledge_or_a_commitment():
    log = Log("a")
    log.pledge("a")
    log.add(commit=Commit("a", WITHDRAWN), pledges=[Commit("a", WITHDRAWN)])
    assert (log.standing.commitments, log.standing.pledges) == ({}, {})


def test_a_limited_body_moves_nothing_but_the_head():
    log = Log("a")
    before = log.standing
    log.add(to=GM_ONLY, commit=log.new_seed("a"))
    assert log.standing == msgspec.structs.replace(before, seq=2, hash=log.entries[-1].hash)


def test_an_earlier_standing_is_left_as_it_was_and_travels_as_json():
    log = Log("a")
    log.pledge("b")
    log.lock("a")
    before, sent = log.standing, msgspec.json.encode(log.standing)
    log.roll("a")
    assert msgspec.json.decode(sent, type=Standing) == before
