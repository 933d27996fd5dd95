"""In every game, a form that is refused for one of its answers says which."""

import copy
from collections import Counter
from random import Random

import pytest

from takuroku.testing import Bot, moves, plain
from takuroku.testing.table import AKI, EVENING, GM, Table
from takuroku.trust.expectation import offered_in
from takuroku_events.fairness.dice import FairDice
from takuroku_events.log.entry import timestamp
from takuroku_events.refusal import Refusal
from takuroku_rules.core.context import Inputs
from takuroku_rules.games import PACKAGES
from takuroku_rules.table.decide import decide

MISTAKES = {
    "already_down", "already_held", "attribute_needed", "bad_sheet", "condition_needed", "malformed", "not_in_check",
    "same_character", "side_needed", "too_few_partners",
}  # fmt: skip
TRIES_OF_EACH_FORM = 60


def forms(table):
    for seat in GM, AKI:
        view = plain(table.view(seat))
        yield from ((seat, action) for action in offered_in(view) if action.get("fields"))


def with_a_slip(random, fields):
    answers, field = copy.deepcopy(Bot(random, None, GM).answers(fields)), random.choice(fields)
    slips = {"text": "Juggling", "number": field.get("high", 50)}
    return answers | ({field["name"]: slips[kind]} if (kind := field.get("kind", "text")) in slips else {})


@pytest.mark.parametrize("game", [game for game in PACKAGES if game != "plain"])
def test_a_mistake_in_a_form_names_one_of_its_fields(game):
    table, random, tries, found = Table(game, 3), Random(1), Counter(), set()
    for _ in moves(table, 150):
        for seat, form in forms(table):
            kind = form["command"]["type"]
            tries[kind] += 1
            if tries[kind] > TRIES_OF_EACH_FORM:
                continue
            try:
                command = table.game.vocabulary.command(form["command"] | with_a_slip(random, form["fields"]))
                dice = FairDice("a" * 64, "b" * 64)
                inputs = Inputs(table.head + 1, timestamp(EVENING), dice, table.cited(command))
                decide(table.game, table.knowledge, seat, command, inputs)
            except Refusal as refusal:
                if refusal.code in MISTAKES:
                    named = (refusal.field or "").split(".")[0] in [field["name"] for field in form["fields"]]
                    found.add((kind, refusal.code, named))
    assert found
    assert [(kind, code) for kind, code, named in found if not named] == []
