import json

import msgspec
import pytest
from msgspec.structs import replace

from takuroku.testing import AKI, BEN, GM, WATCHER, Table
from takuroku_events.log.body import Commit, Unlock
from takuroku_rules.games import game_named
from takuroku_rules.games.cthulhutech.calls import CallTest
from takuroku_rules.games.cthulhutech.commands import RollTest
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.points import PointsChanged, SetPoints
from takuroku_rules.table.characters.resources import ChangeResource
from takuroku_rules.table.chat.message_edits import EraseMessage
from takuroku_rules.table.chat.messages import MessageErased
from takuroku_rules.table.chat.reveals import RevealEntry
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.fairness import CommitmentRenewed, Pledged
from takuroku_rules.table.sessions import StartSession
from takuroku_rules.table.settings import RenameTable, SwitchHouseRule
from takuroku_rules.values.versions import TABLE_VERSION, Version
from tests.support.archives import WitnessedTable, edited, first_fault, rehashed, verified, whole


def said(table, seat, text, **how):
    return table.do(seat, Say(text, **how))[0].seq


def body_of(table, seq):
    return json.loads(table.log[seq - 1].entry.body)


def test_a_changed_outcome_is_named_with_what_the_rules_give():
    table = Table()
    seq = said(table, AKI, "2D6>=13")
    (found,) = verified(table, edited(whole(table), seq, outcome="success")).findings
    assert (found.seq, found.text.en) == (seq, 'It records outcome as "success", but the rules give "failure".')


def test_a_body_that_is_only_spelt_differently_passes():
    table = Table()
    seq = said(table, AKI, "2D6 攻撃")
    assert verified(table, edited(whole(table), seq)).ok


def test_terms_are_held_against_the_sheet():
    table = Table("cthulhutech")
    rei = table.make(AKI, "Rei", {"intellect": 7}, skills={"Research": {"level": 3}})
    seq = table.do(GM, CallTest((rei,), "Research", 16))[0].seq
    entrants = body_of(table, seq)["entrants"]
    entrants[0]["terms"]["rating"]["base"] = 9
    assert first_fault(verified(table, edited(whole(table), seq, entrants=entrants))) == (seq, "wrong_event")


@pytest.mark.parametrize("seat", [AKI, WATCHER, "s9"])
def test_a_command_from_a_seat_that_may_not_send_it_fails(seat):
    table = Table()
    seq = table.do(GM, RenameTable("Mine"))[0].seq
    assert first_fault(verified(table, edited(whole(table), seq, by=seat))) == (seq, "refused")


def test_a_roll_cannot_be_made_to_fail_by_dropping_a_die():
    table = Table()
    seq = said(table, AKI, "2D6")
    body = body_of(table, seq)
    problem = {"ja": "出目の数が足りません。", "en": "The roll needs more faces than were given."}
    draw = body["draw"] | {"dice": body["draw"]["dice"][:1]}
    forged = edited(whole(table), seq, type="log.roll_failed", draw=draw, problem=problem)
    assert first_fault(verified(table, forged)) == (seq, "wrong_dice")


def test_an_event_that_no_command_gave_fails():
    table = Table("cthulhutech")
    rei = table.make(AKI, "Rei", points=3)
    table.append(PointsChanged(by=GM, character=rei, name="Rei", before=3, after=9, reason=table.game.title))
    assert first_fault(verified(table)) == (table.head, "uncaused")


def test_a_consequence_cannot_be_cut_off_or_erased_like_a_message():
    table = Table()
    table.make(AKI, "Garo", resources={"HP": Resource(20)})
    seq = said(table, AKI, ":HP-1D6") + 1
    assert first_fault(verified(table, whole(table)[:-1])) == (seq, "event_missing")
    command = json.dumps({"type": "erase_message", "seq": seq}).encode()
    table.append(MessageErased(by=GM, command=msgspec.Raw(command), seq=seq + 1, rules=2, thread=seq, erase=(seq,)))
    assert first_fault(verified(table)) == (seq, "event_missing")


def test_only_its_author_or_the_gm_can_have_erased_a_message():
    table = Table()
    seq = table.do(AKI, EraseMessage(said(table, AKI, "my password")))[0].seq
    assert (verified(table).ok, verified(table).counts.erased) == (True, 1)
    assert first_fault(verified(table, edited(whole(table), seq, by=BEN))) == (seq, "uncaused")


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"type": "table.miracle"}, "unreadable_body"),
        ({"text": 5}, "unreadable_body"),
        ({"command": {"type": "cheat"}}, "bad_command"),
        ({"command": None}, "uncaused"),
        ({"rules": 99}, "unknown_rules"),
        ({"rules": 0}, "unknown_rules"),
        ({"rules": None}, "unknown_rules"),
        ({"thread": 10**30}, "wrong_event"),
        ({"commit": {"seat": AKI, "hash": "0" * 64}}, "stray_field"),
        ({"pledges": [{"seat": BEN, "hash": ""}]}, "stray_field"),
    ],
)
def test_a_forged_event_is_a_fault_at_its_entry(fields, code):
    table = Table()
    seq = said(table, AKI, "Hello")
    said(table, BEN, "Hi")
    assert first_fault(verified(table, edited(whole(table), seq, **fields))) == (seq, code)


def test_nothing_is_played_on_from_a_forged_event():
    table = Table()
    seq = table.do(GM, StartSession())[0].seq
    said(table, AKI, "Hello")
    assert [found.seq for found in verified(table, edited(whole(table), seq, number=0)).findings] == [seq]


class TestVersions:
    @pytest.fixture
    def table(self, monkeypatch):
        """It has been played under the first rules, and is now under today's."""
        with monkeypatch.context() as patch:
            patch.setattr(game_named("plain"), "latest_version", Version(1, 1))
            table = Table()
            table.old_roll = said(table, AKI, "2D6")
        return table

    def test_older_commands_are_decided_again(self, table):
        said(table, AKI, "2D6")
        counts = verified(table).counts
        assert (counts.passed, counts.older_rules) == (table.head, 0)
        assert first_fault(verified(table, edited(whole(table), table.old_roll, total=99)))[0] == table.old_roll

    def test_one_that_cannot_be_is_counted_apart_and_still_held_to_its_dice_and_its_seat(self, table, monkeypatch):
        monkeypatch.setattr(Say, "decidable_from", table.game.latest_version)
        said(table, AKI, "2D6")
        report = verified(table)
        assert (report.ok, report.counts.older_rules, report.counts.passed) == (True, 1, table.head - 1)
        forged = edited(whole(table), table.old_roll, total=99)
        assert first_fault(verified(table, forged)) == (table.old_roll, "wrong_result")
        monkeypatch.setattr(Say, "roles", frozenset({"gm"}))
        assert first_fault(verified(table)) == (table.old_roll, "not_allowed")

    def test_older_rules_may_not_come_back(self, table):
        said(table, AKI, "2D6")
        seq = said(table, AKI, "2D6")
        assert first_fault(verified(table, edited(whole(table), seq, rules=1))) == (seq, "rules_backwards")

    def test_nor_in_a_secret_roll(self, table, monkeypatch):
        said(table, AKI, "2D6")
        with monkeypatch.context() as patch:
            patch.setattr(table.game, "latest_version", Version(1, 1))
            seq = said(table, AKI, "S2D6")
        table.do(AKI, RevealEntry(seq))
        assert first_fault(verified(table, table.entries(BEN))) == (seq, "rules_backwards")

    def test_a_game_has_a_version_of_its_own(self, table, monkeypatch):
        with monkeypatch.context() as patch:
            patch.setattr(table.game, "latest_version", Version(TABLE_VERSION, 2))
            seq = said(table, AKI, "2D6")
            assert body_of(table, seq)["game_rules"] == 2
            assert verified(table).ok
        assert first_fault(verified(table)) == (seq, "unknown_rules")


class TestWithSealedEntries:
    @pytest.fixture
    def table(self):
        table = Table("cthulhutech")
        table.rei = table.make(AKI, "Rei", resources={"HP": Resource(9)}, points=3)
        table.npc = table.make(GM, "Ghoul", resources={"HP": Resource(5)}, hidden=True)
        return table

    def test_a_hidden_npcs_roll_is_unchecked_but_still_held_to_its_dice(self, table):
        seq = said(table, GM, "5D6", character=table.npc)
        assert verified(table, table.entries(AKI)).counts.unchecked == 1
        assert first_fault(verified(table, edited(table.entries(AKI), seq, total=99))) == (seq, "wrong_result")

    def test_a_gms_command_that_no_secret_explains_is_still_decided_again(self, table):
        seq = table.do(GM, SetPoints(table.rei, 5, "A gift"))[0].seq
        assert first_fault(verified(table, edited(table.entries(AKI), seq, after=9))) == (seq, "wrong_event")

    def test_what_follows_a_sealed_command_must_be_the_gms_and_fit_the_sheet(self, table):
        table.do(GM, ChangeResource(table.npc, "HP", -1))
        gift = PointsChanged(by=GM, character=table.rei, name="Rei", before=3, after=4, reason=table.game.title)
        table.append(gift, table.log[-1].entry.at)
        seq, entries = table.head, table.entries(AKI)
        assert verified(table, entries).counts.unchecked == 1
        assert first_fault(verified(table, edited(entries, seq, before=2))) == (seq, "wrong_before")
        assert first_fault(verified(table, edited(entries, seq, by=AKI))) == (seq, "uncaused")
        assert first_fault(verified(table, edited(entries, seq, character="c99"))) == (seq, "impossible")

    def test_a_test_may_stay_open_because_a_hidden_npc_could_still_spend_on_it(self, table):
        table.do(GM, SwitchHouseRule("allies_after_roll", on=True))
        table.do(GM, SetPoints(table.rei, 0, "Spent"))
        table.do(GM, SetPoints(table.npc, 2, "Rested"))
        check = table.do(GM, CallTest((table.rei,), "Research", 16))[0].thread
        table.do(GM, RollTest(check, table.rei, 0))
        assert check in table.state.checks
        assert verified(table, table.entries(AKI)).ok

    def test_a_sealed_whisper_excuses_nothing_in_the_gms_archive(self):
        table = Table()
        said(table, AKI, "psst", whisper=(BEN,))
        seq = said(table, GM, "2D6")
        said(table, GM, "a note", tab="gm")
        command = body_of(table, seq)["command"] | {"character": "c99"}
        assert first_fault(verified(table, edited(table.entries(GM), seq, command=command))) == (seq, "refused")

    def test_a_revealed_roll_is_judged_again(self, table):
        seq = said(table, GM, "S2D6>=13")
        honest = table.log[seq - 1]
        table.log[seq - 1] = replace(honest, entry=edited(whole(table), seq, outcome="success")[seq - 1])
        table.do(GM, RevealEntry(seq))
        assert first_fault(verified(table, rehashed(table.entries(AKI)))) == (seq, "wrong_result")

    def test_an_honest_reveal_is_counted(self, table):
        table.do(GM, RevealEntry(said(table, GM, "S2D6")))
        report = verified(table, table.entries(WATCHER))
        assert (report.ok, report.counts.revealed, report.counts.rolls) == (True, 1, 1)


class TestWithWitnesses:
    @pytest.fixture
    def table(self):
        table = WitnessedTable()
        table.pledge(GM, AKI, BEN)
        return table

    def test_rolls_are_counted_by_how_they_were_witnessed(self, table):
        table.roll(GM, Say("2D6"))
        table.roll(GM, Say("S2D6"))
        table.roll(AKI, Say("2D6"), missed=(BEN,))
        for seat in GM, WATCHER:
            report = verified(table, table.entries(seat))
            assert (report.ok, report.counts.witnessed, report.counts.not_fully_witnessed) == (True, 2, 1)

    def test_only_talk_may_come_between_a_lock_and_its_roll(self, table):
        table.lock(GM, Say("2D6"))
        said(table, AKI, "Good luck")
        seq = table.do(GM, RenameTable("Meanwhile"))[0].seq
        table.unlock()
        assert first_fault(verified(table)) == (seq, "during_lock")

    def test_a_lock_with_no_roll_is_a_finding(self, table):
        table.lock(GM, Say("2D6"))
        lock = table.head
        assert [(found.seq, found.code) for found in verified(table).findings] == [(lock, "lock_open")]
        table.append(CommitmentRenewed(commit=Commit(GM, "1" * 64), unlock=Unlock(lock, abandoned=True)))
        assert [(found.seq, found.code) for found in verified(table).findings] == [(lock, "lock_abandoned")]

    @pytest.mark.parametrize(
        ("event", "code"),
        [
            (Pledged(pledges=(Commit("s9", "1" * 64),)), "not_allowed"),
            (Pledged(pledges=(Commit(WATCHER, "1" * 64),)), "not_allowed"),
            (Pledged(commit=Commit(GM, "1" * 64)), "stray_field"),
        ],
    )
    def test_a_pledge_is_a_players_and_carries_nothing_else(self, table, event, code):
        table.append(event)
        assert first_fault(verified(table)) == (table.head, code)
