import tempfile
import tracemalloc

import msgspec
import pytest
from msgspec.structs import replace

from takuroku_events.chain import Chain, Counts
from takuroku_events.fairness.dice import commitment_to, new_secret
from takuroku_events.fairness.draws import SpentSecrets
from takuroku_events.log.audience import GM_ONLY
from takuroku_events.log.body import Body, Commit, Share, Unlock
from takuroku_events.log.entry import GENESIS, Entry, hash_of, make_entry
from tests.events.handmade_logs import AT, COMMAND, VECTORS, Log, check, found


def rehashed(entries):
    """What a host who rewrites history would make of these entries."""
    forged, prev = [], GENESIS
    for seq, entry in enumerate(entries, 1):
        digest = hash_of(Log.table, seq, entry.at, entry.audience, prev, entry.digest)
        forged.append(replace(entry, seq=seq, prev=prev, hash=digest))
        prev = digest
    return forged


@pytest.fixture
def log():
    return Log("a", "b", "c")


@pytest.fixture
def locked(log):
    """Entry 5 locks a roll by a, with b and c as its witnesses."""
    log.pledge("b", "c")
    log.lock("a")
    return log


def long_evening():
    log = Log("a", "b", "c")
    log.roll("a")
    secret = log.roll("b", secret=True)
    log.pledge("b", "c")
    log.lock("a")
    log.add(text="talk goes on")
    log.roll("a")
    log.lock("b")
    witnessed_secret = log.roll("b", secret=True)
    log.lock("a")
    log.roll("a", missed=("c",))
    log.reveal(secret)
    log.reveal(witnessed_secret)
    log.add(commit=log.new_seed("c"))
    return log


class TestHonestLogs:
    def test_the_published_example_passes(self):
        chain, findings = check(msgspec.convert(VECTORS["archive"]["lines"][1:-1], list[Entry]))
        assert (findings, chain.counts) == ([], Counts(entries=3, sealed=1, draws=1))

    def test_the_gm_and_a_spectator_count_the_same_draws(self):
        log = long_evening()
        for entries, sealed in ((log.entries, 0), (log.public(), 2)):
            chain, findings = check(entries)
            assert findings == []
            assert chain.standing == log.standing
            assert chain.counts == Counts(
                entries=18, sealed=sealed, draws=5, witnessed=2, not_fully_witnessed=1, replaced_unopened=1
            )

    def test_checking_may_start_after_any_entry(self):
        log = long_evening()
        for entries in (log.entries, log.public()):
            for cut in range(len(entries)):
                anchor = check(entries[:cut])[0].standing
                chain, findings = check(entries[cut:], anchor=anchor)
                assert (cut, findings, chain.standing) == (cut, [], log.standing)

    def test_a_reveal_from_before_the_anchor_is_no_fault(self, log):
        secret = log.roll("a", secret=True)
        anchor = log.standing
        log.reveal(secret)
        assert check(log.entries[-1:], anchor=anchor)[1] == []

    def test_feeding_returns_what_the_given_decoder_made(self, log):
        class Said(Body, frozen=True):
            text: str = ""

        log.add(text="こんばんは")
        chain = Chain(log.table, pytest.fail, msgspec.json.Decoder(Said).decode)
        assert [chain.feed(entry) for entry in log.entries][-1].text == "こんばんは"

    def test_memory_stays_flat(self, monkeypatch):
        monkeypatch.setattr(SpentSecrets, "GENERATION", 50)
        log = Log("a")
        for _ in range(2000):
            log.roll("a", secret=True)
        log.reveal(2)
        with tempfile.TemporaryFile() as scratch:
            tracemalloc.start()
            findings = check(log.entries, scratch=scratch)[1]
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert findings == []
        assert peak < 10 * len(log.entries)


class TestEnvelopes:
    @pytest.mark.parametrize(
        ("change", "code"),
        [
            ({"at": "2026-12-31T20:00:00.001Z"}, "wrong_hash"),
            ({"prev": GENESIS}, "wrong_hash"),
            ({"body": '{"type":"other"}'}, "wrong_digest"),
            ({"salt": "00" * 16}, "wrong_digest"),
            ({"salt": "not hex"}, "wrong_digest"),
            ({"salt": None}, "wrong_digest"),
            ({"body": None}, "wrong_digest"),
        ],
    )
    def test_a_changed_field_is_found(self, log, change, code):
        log.entries[1] = replace(log.entries[1], **change)
        assert found(log.entries) == [(2, code)]

    def test_an_entry_of_another_history_is_found(self, log):
        assert found([log.entries[0], Log("a", "b").entries[1]]) == [(2, "wrong_prev")]

    def test_a_missing_entry_is_named_with_and_without_rehashing(self, log):
        del log.entries[1]
        assert found(log.entries) == [(2, "entry_missing")]
        assert found(rehashed(log.entries)) == [(2, "moved")]

    @pytest.mark.parametrize("at", ["2026-12-31T20:00:00Z", "2026-13-31T20:00:00.000Z", AT + "\n", AT[:-1], ""])
    def test_a_time_must_be_in_the_one_format(self, at):
        assert found([make_entry(Log.table, 1, at, GENESIS, "{}", public=True)]) == [(1, "bad_time")]

    @pytest.mark.parametrize(
        ("body", "public", "code"),
        [
            ("[]", True, "unreadable_body"),
            ('{"draw":1}', True, "unreadable_body"),
            ('{"x":' + "[" * 100_000, True, "unreadable_body"),
            ('{"to":{"gm":true}}', True, "wrong_audience"),
            ("{}", False, "wrong_audience"),
            ('{"to":{"gm":true},"commit":{"seat":"a","hash":"00"}}', False, "hidden_promise"),
        ],
        ids=range(6),
    )
    def test_a_body_must_be_an_event_for_its_audience(self, body, public, code):
        assert found([make_entry(Log.table, 1, AT, GENESIS, body, public=public)]) == [(1, code)]


class TestDraws:
    def test_a_changed_face_is_named(self, log):
        draw = log.draw("a")
        log.roll("a", draw=replace(draw, dice=(draw.dice[0], (1_000_000, 0))))
        [fault] = check(log.entries)[1]
        assert (fault.seq, fault.code, fault.fault) == (4, "wrong_die", True)
        assert fault.text.en == f"Die 2 is recorded as 0, but the seed and nonce give {draw.dice[1][1]}."

    def test_the_seed_must_be_the_rollers_own(self, log):
        log.roll("a", draw=log.draw("b"))
        assert found(log.entries) == [(4, "wrong_seed")]

    @pytest.mark.parametrize(
        "change", [{"dice": ()}, {"dice": ((0, 1),)}, {"dice": ((2**32 + 1, 1),)}, {"nonce": "00"}, {"seed": "zz"}]
    )
    def test_a_malformed_draw_is_a_fault_and_no_crash(self, log, change):
        log.roll("a", draw=replace(log.draw("a"), **change))
        assert found(log.entries) == [(4, "bad_draw")]

    def test_a_seed_opens_its_commitment_once(self, log):
        draw = log.draw("a")
        log.roll("a", commit=None)
        log.roll("a", draw=draw)
        assert found(log.entries) == [(5, "wrong_seed")]

    def test_committing_to_a_spent_seed_again_is_found(self, log):
        draw = log.draw("a")
        log.roll("a", commit=Commit("a", commitment_to(draw.seed)))
        log.roll("a", draw=draw)
        assert found(log.entries) == [(5, "seed_reused")]

    @pytest.mark.parametrize("goes_on", [True, False])
    def test_a_secret_roll_needs_its_notice(self, log, goes_on):
        log.add(by="a", to=GM_ONLY, draw=log.draw("a"))
        if goes_on:
            log.add(text="nothing happened")
        assert found(log.entries) == [(4, "notice_missing")]


class TestWitnesses:
    @pytest.mark.parametrize("secret", [False, True])
    def test_a_roll_may_not_pass_over_standing_pledges(self, log, secret):
        log.pledge("b")
        log.roll("a", secret=secret)
        assert found(log.public()) == [(5 + secret, "lock_missing")]

    def test_the_rollers_own_pledge_needs_no_lock(self, log):
        log.pledge("a")
        log.roll("a")
        assert found(log.entries) == []

    def test_shares_need_a_lock(self, log):
        log.roll("a", draw=log.draw("a", (Share("b", new_secret()),)))
        assert found(log.entries) == [(4, "lock_missing")]

    @pytest.mark.parametrize("kept", [slice(1), slice(None, None, -1), slice(0)])
    def test_a_lock_lists_every_pledge_in_order(self, log, kept):
        log.pledge("b", "c")
        log.lock("a", witnesses=log.standing.witnesses("a")[kept])
        log.roll("a")
        assert found(log.entries) == [(5, "wrong_lock")]

    @pytest.mark.parametrize("change", [{"command": {"type": "say", "text": "3d6"}}, {"terms": {}}, {"intent": None}])
    def test_a_locked_command_cannot_be_swapped(self, locked, change):
        locked.roll("a", **change)
        assert found(locked.entries) == [(6, "wrong_intent")]

    def test_a_locked_nonce_cannot_be_swapped(self, locked):
        locked.nonce = new_secret()
        locked.roll("a")
        assert found(locked.entries) == [(6, "wrong_intent")]

    def test_a_locked_seed_cannot_be_swapped(self, locked):
        locked.add(commit=locked.new_seed("a"))
        locked.roll("a")
        assert found(locked.entries) == [(5, "lock_broken")]

    @pytest.mark.parametrize("secret", [False, True])
    def test_a_share_must_open_its_pledge(self, locked, secret):
        locked.shares["b"] = new_secret()
        locked.roll("a", secret=secret)
        assert found(locked.public()) == [(6 + secret, "wrong_shares")]

    @pytest.mark.parametrize("named", [(), ("b", "c"), ("c", "x"), ("c", "c")])
    def test_exactly_the_shares_left_out_are_named_as_missed(self, locked, named):
        locked.roll("a", missed=("c",), unlock=Unlock(5, named))
        assert found(locked.entries) == [(6, "wrong_shares")]

    def test_a_notice_repeats_the_shares_of_its_roll(self, locked):
        locked.roll("a", secret=True, draw=locked.draw("a"))
        assert found(locked.entries) == [(6, "wrong_shares")]

    @pytest.mark.parametrize(
        "dodge",
        [lambda log: log.lock("a"), lambda log: log.add(unlock=Unlock(5)), lambda log: log.roll("b")],
        ids=["another lock", "a bare unlock", "another seat's roll"],
    )
    def test_a_lock_must_end_in_its_roll(self, locked, dodge):
        dodge(locked)
        assert found(locked.entries)[0] == (5, "lock_broken")

    def test_only_an_open_lock_can_be_ended(self, log):
        log.add(unlock=Unlock(2, abandoned=True))
        log.roll("a", unlock=Unlock(2))
        assert found(log.entries) == [(4, "wrong_unlock"), (5, "wrong_unlock")]

    def test_a_log_that_ends_in_a_lock_is_reported_but_not_condemned(self, locked):
        assert [(doubt.seq, doubt.code, doubt.fault) for doubt in check(locked.entries)[1]] == [(5, "lock_open", False)]

    def test_a_lock_given_up_after_a_restore_stays_reported(self, locked):
        locked.add(unlock=Unlock(5, abandoned=True))
        locked.roll("a")
        [doubt] = check(locked.entries)[1]
        assert (doubt.seq, doubt.code, doubt.fault) == (5, "lock_abandoned", False)

    def test_a_share_pledged_again_weakens_its_roll(self, locked):
        share, pledge = locked.shares["b"], Commit("b", locked.standing.pledges["b"])
        locked.roll("a", pledges=[pledge])
        locked.shares["b"] = share
        locked.lock("a")
        locked.roll("a")
        chain, [doubt] = check(locked.entries)
        assert (doubt.seq, doubt.code, doubt.fault) == (7, "share_reused", False)
        assert (chain.counts.witnessed, chain.counts.not_fully_witnessed) == (1, 1)


class TestReveals:
    @pytest.mark.parametrize("change", [{"body": "{}"}, {"salt": "00" * 16}, {"salt": "x"}, {"seq": 3}, {"seq": 99}])
    def test_a_reveal_must_be_what_was_sealed(self, log, change):
        secret = log.roll("a", secret=True)
        entry = log.entries[secret - 1]
        log.add(reveal={"seq": secret, "salt": entry.salt, "body": entry.body} | change)
        assert found(log.public()) == [(6, "wrong_reveal")]

    def test_a_spectator_checks_the_dice_once_they_are_revealed(self, log):
        secret = log.roll("a", secret=True, draw=replace(log.draw("a"), dice=((6, 7),)))
        assert found(log.public()) == []
        log.reveal(secret)
        assert found(log.public()) == [(4, "wrong_die")]

    def test_a_revealed_seed_must_be_the_one_committed_at_the_time(self, log):
        log.seeds["a"] = new_secret()
        log.reveal(log.roll("a", secret=True))
        assert found(log.public()) == [(4, "unbound_reveal")]

    def test_a_revealed_roll_must_hold_the_shares_of_its_notice(self, locked):
        locked.reveal(locked.roll("a", secret=True, draw=locked.draw("a")))
        assert found(locked.public()) == [(6, "unbound_reveal")]

    def test_a_revealed_roll_must_be_the_one_that_was_locked(self, locked):
        locked.reveal(locked.roll("a", secret=True, terms={"modifier": 9}))
        assert found(locked.public()) == [(6, "unbound_reveal")]

    def test_a_host_cannot_seal_two_rolls_of_one_seed_and_reveal_the_better(self, log):
        spare = log.add(by="a", to=GM_ONLY, command=COMMAND, draw=log.draw("a", nonce=new_secret()))
        log.roll("a", secret=True)
        log.reveal(spare)
        assert found(log.public()) == [(4, "notice_missing")]


class TestErasures:
    def test_a_public_entry_may_be_sealed_only_once_it_is_erased(self, log):
        message = log.add(text="my password")
        log.seal(message)
        assert found(log.entries) == [(4, "stripped")]
        log.add(erase=[message])
        assert found(log.entries) == []

    def test_an_erasure_that_some_cannot_read_excuses_nothing(self, log):
        log.seal(log.add(text="my password"))
        log.add(erase=[4], to=GM_ONLY)
        assert found(log.entries) == [(4, "stripped")]

    @pytest.mark.parametrize("target", [0, 4, 5])
    def test_only_an_earlier_entry_can_be_erased(self, log, target):
        log.add(erase=[target])
        assert found(log.entries) == [(4, "bad_erase")]

    @pytest.mark.parametrize("secret", [False, True])
    def test_whoever_saw_a_roll_objects_to_its_erasure(self, log, secret):
        erasure = log.add(erase=[log.roll("a", secret=secret)])
        assert found(log.public()) == [(erasure, "bad_erase")]

    def test_an_erased_roll_leaves_a_hole_in_its_seats_commitments(self, log):
        log.seal(log.roll("a"))
        log.add(erase=[4])
        log.roll("a")
        assert found(log.entries) == [(6, "wrong_seed")]

    def test_an_erased_roll_leaves_its_lock_open(self, locked):
        locked.seal(locked.roll("a"))
        locked.add(erase=[6])
        assert found(locked.entries) == [(5, "lock_open")]
