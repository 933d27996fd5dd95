import pytest

from takuroku.testing import AKI, BEN, GM, WATCHER, Table, refused
from takuroku_rules.sheets.sheet import Resource
from takuroku_rules.table.characters.resources import ChangeResource
from takuroku_rules.table.chat.reveals import RevealEntry
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.rulings.disputes import Challenge, Comment, Uphold
from takuroku_rules.table.rulings.overrule import Correct, Void
from tests.support.archives import WitnessedTable


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def roll(table):
    table.do(AKI, Say("2D6>=7"), [2, 3], fair=True)
    return table.head


def test_a_correction_with_only_a_reason_says_what_is_missing(table, roll):
    with refused("result_needed") as caught:
        table.do(GM, Correct(roll, "It was for jumping"))
    assert caught.value.field == "outcome"


def test_a_challenge_carries_the_audits_findings_takes_comments_and_ends_in_a_ruling(table, roll):
    (challenged,) = table.do(BEN, Challenge(roll, "That was for climbing"))
    assert [finding.holds for finding in challenged.findings] == [True, True]
    table.do(AKI, Comment(challenged.dispute, "It was for jumping"))
    with refused("already_challenged"):
        table.do(AKI, Challenge(roll, "Me too"))
    with refused("forbidden"):
        table.do(AKI, Uphold(roll))
    assert table.view(GM).cards[challenged.dispute].my_turn
    table.do(GM, Uphold(roll))
    assert not table.state.disputes


def test_a_correction_shows_everyone_who_before_after_and_why_and_the_original_stays(table, roll):
    table.do(GM, Correct(roll, "Forgot the rope", "success", 7))
    original, ruling = table.lines(WATCHER)[-2:]
    assert (original.total, original.outcome) == (5, "failure")
    assert (ruling.text.en, ruling.said) == (f"Mio corrects #{roll}: 5 Failure → 7 Success", "Forgot the rope")
    assert table.do(GM, Correct(roll, "And the ladder", total=9))[0].before.total == 7


def test_voiding_undoes_the_effects_once_and_leaves_later_changes_alone(table):
    garo = table.make(AKI, "Garo", resources={"HP": Resource(20)})
    table.do(AKI, Say(":HP-1D6"), [6])
    damage = table.head - 1
    table.do(AKI, ChangeResource(garo, "HP", -1))
    table.do(GM, Void(damage, "The trap was disarmed"))
    with refused("already_voided"):
        table.do(GM, Void(damage, "Again"))
    assert table.state.characters[garo].sheet.resources["HP"].value == 19


def test_only_an_open_roll_or_spend_can_be_disputed(table):
    table.do(AKI, Say("Hello"))
    with refused("not_a_roll"):
        table.do(BEN, Challenge(table.head, "Rude"))
    table.do(AKI, Say("S2D6"))
    secret = table.head - 1
    for seat, code in (BEN, "unknown_entry"), (AKI, "still_secret"):
        with refused(code):
            table.do(seat, Challenge(secret, "Hm"))
    table.do(AKI, RevealEntry(secret))
    assert table.do(BEN, Challenge(secret, "Hm"))[0].about == secret


def test_a_challenge_to_a_roll_that_lacks_a_witness_finds_nothing_wrong_and_says_what_is_weaker():
    table = WitnessedTable()
    table.pledge(AKI, BEN)
    table.do(AKI, Challenge(table.roll(GM, Say("2D6"), missed=(BEN,)), "Ben was away"))
    assert table.lines(WATCHER)[-1].text.en.endswith("nothing wrong, but the roll was not fully witnessed.")
    (card,) = table.view(GM).cards.values()
    assert [fact.label.en for fact in card.facts[1:]] == ["✓", "△", "✓"]
