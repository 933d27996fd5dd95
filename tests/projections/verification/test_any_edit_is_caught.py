"""Over the archives that random bots leave behind, in every game."""

import json
from functools import cache, reduce
from operator import getitem

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from takuroku_rules.games import PACKAGES
from takuroku_rules.outcome import OUTCOME_WORDS
from tests.support.archives import campaign, rehashed, verified, whole, with_body
from tests.support.table import AKI, BEN, GM, WATCHER

every_game = pytest.mark.parametrize("game", PACKAGES)
thorough = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def numbers_and_outcomes(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from numbers_and_outcomes(value[key], (*path, key))
    elif type(value) is int or value in OUTCOME_WORDS or path[-1] == "outcome":
        yield path


@cache
def places(game):
    """Every die, total, outcome and cost, and every other number that the rules wrote, by the field that holds it."""
    found = {}
    for entry in whole(campaign(game)):
        body = json.loads(entry.body or "{}")
        for path in numbers_and_outcomes(body):
            # A command is what was asked for, and an erasure's message is gone.
            if path[0] not in ("command", "erase"):
                found.setdefault((body["type"], path[0]), []).append((entry.seq, path))
    return list(found.values())


def seqs(game, wanted):
    table = campaign(game)
    return [stored.entry.seq for stored, event in zip(table.log, table.events, strict=True) if wanted(stored, event)]


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_the_honest_archive_of_every_seat_passes_and_every_entry_is_counted_once(game, seed):
    table = campaign(game, seed)
    for seat in GM, AKI, BEN, WATCHER:
        report = verified(table, table.entries(seat))
        counts = report.counts
        assert report.ok, report.findings
        assert counts.passed + counts.sealed + counts.unchecked == table.head


@every_game
def test_in_a_full_archive_only_what_touches_an_erased_message_is_unchecked(game):
    table = campaign(game)
    erased = {seq for event in table.events for seq in event.erase}
    touching = seqs(game, lambda stored, event: event.thread in erased and stored.entry.body)
    assert verified(table).counts.unchecked == len(touching)


@every_game
@thorough
@given(data=st.data(), rehash=st.booleans())
def test_any_changed_die_total_outcome_or_cost_is_caught_at_its_entry(game, data, rehash):
    table = campaign(game)
    seq, (*path, key) = data.draw(st.sampled_from(places(game)).flatmap(st.sampled_from))
    body = json.loads(table.log[seq - 1].entry.body)
    holder = reduce(getitem, path, body)
    if type(holder[key]) is int:
        holder[key] += data.draw(st.sampled_from([-1, 1, 7]))
    else:
        holder[key] = data.draw(st.sampled_from([outcome for outcome in OUTCOME_WORDS if outcome != holder[key]]))
    entries = with_body(whole(table), seq, body)
    report = verified(table, rehashed(entries) if rehash else entries)
    assert seq in [found.seq for found in report.findings if found.fault]
    assert report.first_bad == seq or path[:1] == ["reveal"]


@every_game
@settings(thorough, max_examples=15)
@given(data=st.data(), rehash=st.booleans())
def test_any_roll_that_is_cut_out_is_caught(game, data, rehash):
    table = campaign(game)
    last_command = seqs(game, lambda _, event: event.command)[-1]
    seq = data.draw(st.sampled_from(seqs(game, lambda _, event: event.draw and event.seq < last_command)))
    entries = [entry for entry in whole(table) if entry.seq != seq]
    assert verified(table, rehashed(entries) if rehash else entries).first_bad == seq


@every_game
@settings(thorough, max_examples=15)
@given(data=st.data())
def test_any_public_entry_that_is_stripped_is_caught(game, data):
    table = campaign(game)
    seq = data.draw(st.sampled_from(seqs(game, lambda stored, event: stored.entry.body and event.to is None)))
    report = verified(table, [entry.sealed() if entry.seq == seq else entry for entry in whole(table)])
    assert not report.ok
    assert report.first_bad <= seq
