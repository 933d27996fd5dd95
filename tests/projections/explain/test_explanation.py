import hashlib
import hmac

import msgspec
import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, Table, refused
from takuroku_projections.explain import explanation_of
from takuroku_rules.games import PACKAGES
from takuroku_rules.games.steam.calls import CallCheck
from takuroku_rules.games.steam.commands import RollCheck
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.resources import ChangeResource
from takuroku_rules.table.chat.reveals import RevealEntry
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.rulings.disputes import Challenge, Comment
from takuroku_rules.table.rulings.overrule import Correct, Void
from tests.support.archives import WitnessedTable, campaign, log_of
from tests.support.cypher import CypherTable
from tests.support.steam import SteamTable


def asked(table, seq, seat=AKI):
    with log_of(table, seat) as log:
        return explanation_of(log, seq)


def section(explanation, key):
    (found,) = [section for section in explanation.sections if section.key == key]
    return {fact.label.en: fact.value.en for fact in found.facts}


def rolled(table, text, faces, seat=AKI):
    return table.do(seat, Say(text), faces, fair=True)[0].seq


@pytest.mark.parametrize("game", PACKAGES)
@pytest.mark.parametrize("seat", [GM, WATCHER])
def test_every_roll_and_spend_has_an_explanation_that_finds_nothing_wrong(game, seat):
    table = campaign(game)
    lines = [line for line in table.lines(seat) if line.kind in ("roll", "points") and line.seq < 90]
    with log_of(table, seat) as log:
        explanations = [explanation_of(log, line.seq) for line in lines]
    assert explanations
    assert all(finding.holds for explanation in explanations for finding in explanation.findings)


def test_a_doubter_can_work_out_each_die_from_the_numbers_given():
    table = Table()
    explanation = asked(table, rolled(table, "2D6>=7", [1, 1]))
    proof = {fact.label.en: fact.value.en for fact in explanation.proof}
    message = b"takuroku-dice-1" + bytes.fromhex(proof["Nonce"]) + bytes(4)
    word = int.from_bytes(hmac.digest(bytes.fromhex(proof["Seed"]), message, "sha256")[4:8])
    assert proof["Die 2"] == f"{word} mod 6 + 1 = 1"
    assert hashlib.sha256(bytes.fromhex(proof["Seed"])).hexdigest() == proof["Commitment"]
    assert proof["Seed"].encode() not in msgspec.json.encode(explanation.sections)


def test_it_says_how_likely_the_outcome_or_else_the_total_was():
    table = Table()
    explanation = asked(table, rolled(table, "2D6>=7", [1, 1]))
    assert section(explanation, "odds") == {"Success": "58.3%", "Failure": "41.7% (this roll)"}
    assert explanation.odds.outcomes["success"] == "7/12"
    assert section(asked(table, rolled(table, "2D6", [4, 5])), "odds") == {"9 or more": "27.8%", "9 or less": "83.3%"}


def test_the_chance_of_a_total_that_is_too_much_work_is_called_an_estimate():
    table = Table()
    seq = table.do(AKI, Say("9D6"))[0].seq
    assert all(words.startswith("about") for words in section(asked(table, seq), "odds").values())


def test_it_shows_the_modifiers_the_sheet_as_it_was_and_who_paid():
    table = CypherTable()
    check = table.call(table.ada)
    table.roll(check, table.ada, [3, 2], fair=True)
    again, paid = table.again(check, table.ada, [3, 9], fair=True)[:2]
    table.do(AKI, ChangeResource(table.ada, "HP", -4))
    explanation = asked(table, again.seq, BEN)
    assert "2(Sword)+3(Dexterity)" in section(explanation, "result")["Total"]
    assert (explanation.character.points, explanation.character.sheet.resources["HP"]) == (
        paid.before,
        Resource(10, 10),
    )
    assert list(section(explanation, "points")) == [f"#{again.seq + 1}, by Aki"]
    assert section(explanation, "rules")["Game"] == f"Cypher, rules version {table.game.latest_version}"
    assert section(asked(table, again.seq + 1), "result")["Reason"] == "Again"


def test_a_hidden_npcs_sheet_is_for_the_gm_alone():
    table = CypherTable()
    seq = table.roll(table.contest(), table.ogre, [4, 5], fair=True)[0].seq
    assert section(asked(table, seq), "sheet") == {"Sheet": "It was hidden."}
    assert "HP 77" in section(asked(table, seq, GM), "sheet")["Resources"]


def test_a_secret_roll_gives_nothing_away_until_it_is_revealed():
    table = Table()
    seq = rolled(table, "S2D6 CANARY", [6, 5], GM)
    for entry in seq, seq + 1:
        assert b"CANARY" not in msgspec.json.encode(asked(table, entry))
    table.do(GM, RevealEntry(seq))
    for entry in seq, seq + 1, table.head:
        explanation = asked(table, entry)
        assert (explanation.seq, explanation.line.total, len(explanation.findings)) == (seq, 11, 3)


@pytest.mark.parametrize("text", ["2D6", "S2D6"])
def test_it_names_who_witnessed_and_who_was_left_out(text):
    table = WitnessedTable()
    table.pledge(AKI, BEN)
    fully, partly = table.roll(GM, Say(text)), table.roll(GM, Say(text), missed=(BEN,))
    for seat in GM, WATCHER:
        assert "Aki, Ben" in section(asked(table, fully, seat), "witnesses")["Witnessed"]
        assert "Ben are not in the dice" in section(asked(table, partly, seat), "witnesses")["Not fully witnessed"]
    assert not all(finding.holds for finding in asked(table, partly, GM).findings)


def test_an_override_shows_who_before_after_and_why_and_the_original_stays():
    table = Table()
    seq = rolled(table, "2D6>=7", [1, 2])
    table.do(BEN, Comment(table.do(AKI, Challenge(seq, "I had the high ground"))[0].dispute, "True"))
    table.do(GM, Correct(seq, "High ground", "success", 7))
    explanation = asked(table, seq, WATCHER)
    assert (explanation.line.total, explanation.line.original.total, explanation.line.original.outcome) == (
        7,
        3,
        "failure",
    )
    assert (
        list(section(explanation, "rulings").values())[2] == f"Mio corrects #{seq}: 3 Failure → 7 Success “High ground”"
    )


def test_a_voided_despair_shows_its_points_coming_back_once():
    table = SteamTable()
    check = table.do(GM, CallCheck((table.sydney,), "Agility"))[0].thread
    roll = RollCheck(check, table.sydney, table.side(check).revision, 3)
    seq = table.do(AKI, roll, [1, 1, 6], fair=True)[0].seq
    table.do(GM, Void(seq, "Wrong skill"))
    with refused("already_voided"):
        table.do(GM, Void(seq, "Again"))
    explanation = asked(table, seq)
    assert [words[-16:] for words in section(explanation, "points").values()] == [
        " 3 → 0 (Despair)",
        ": 0 → 3 (voided)",
    ]
    assert section(explanation, "result")["Note"] == "void"


def test_what_is_no_roll_has_no_explanation():
    table = Table()
    whisper = table.do(GM, Say("psst", whisper=(BEN,)))[0].seq
    for seq, code in (1, "not_a_roll"), (whisper, "not_a_roll"), (0, "unknown_entry"), (10**30, "unknown_entry"):
        with refused(code):
            asked(table, seq)
