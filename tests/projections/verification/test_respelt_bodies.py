"""A body means the same however another program spaces, orders and escapes its JSON."""

import json

import pytest
from msgspec.structs import replace

from takuroku.testing import AKI, BEN
from takuroku_rules.table.chat.say import Say
from tests.support.archives import WitnessedTable, edited, rehashed, verified, whole


@pytest.fixture
def table():
    table = WitnessedTable()
    table.pledge(BEN)
    table.roll(AKI, Say("2D6>=7 目星"))
    table.roll(AKI, Say("1D6/(1D1-1) 割り算"))
    return table


@pytest.mark.parametrize("spelling", [{}, {"indent": 1, "sort_keys": True, "ensure_ascii": False}])
def test_a_roll_and_a_failed_roll_verify_in_any_spelling(table, spelling):
    respelt = [replace(entry, body=json.dumps(json.loads(entry.body), **spelling)) for entry in whole(table)]
    assert verified(table, rehashed(respelt)).findings == ()


def test_a_failed_roll_with_other_terms_is_still_caught(table):
    forged = edited(whole(table), table.head, terms={"text": "1D6"})
    assert (table.head, "wrong_event") in [(found.seq, found.code) for found in verified(table, forged).findings]
