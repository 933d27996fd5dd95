"""What must be true of a table after any faults. Each check returns what it counted."""

import asyncio
import json
from collections import Counter

from takuroku import Client
from takuroku_projections.verification import verify_archive
from takuroku_rules.games import game_named
from takuroku_rules.table.characters import CharacterCreated
from takuroku_rules.table.points import PointsChanged
from tests.support.server import SECRET, until

HONEST_DOUBTS = {"left_out", "not_fully_witnessed", "pledge_missing", "lock_overdue", "unsigned"}
"""An outage can keep a share, a pledge or a signature from arriving in time, and a client is right to say so."""


async def examine(party, store, node):
    await until(lambda: _is_at_rest(party, store))
    vocabulary = game_named(party.game).vocabulary
    entries = [stored.entry for stored in store.scan(party.table)]
    events = {entry.seq: vocabulary.event(entry.body) for entry in entries if entry.body}
    counts = Counter(entries=len(entries))
    counts += the_log_holds_each_acked_command_once_and_no_other(party, vocabulary, entries, events)
    counts += every_client_holds_the_chain_and_found_no_fault(party, entries)
    counts += no_point_was_spent_twice(events)
    counts += every_lock_ended_in_its_roll(events)
    counts += await every_archive_verifies(party, node)
    await every_view_is_as_a_newcomer_gets_it(party)
    return counts


def _is_at_rest(party, store):
    head = store.heads([party.table])[party.table]
    signed = {sitter.client.receipt and sitter.client.receipt.checkpoint.seq for sitter in party.sitters}
    return signed == {head}


def the_log_holds_each_acked_command_once_and_no_other(party, vocabulary, entries, events):
    starts = [seq for seq, event in events.items() if event.command and seq > party.began_at]
    erased = {entry.seq for entry in entries if entry.body is None}
    for player in party.players:
        assert not {"server_fault", "table_damaged"} & set(player.refusals)
        logged = [seq for seq in starts if events[seq].by == player.ticket.seat]
        acked = [(seq, command) for seq, command in player.acks if seq not in erased]
        for first, (last, command) in zip(logged, acked, strict=True):
            assert first <= last, (party.table, first, last, command)
            assert not any(events[seq].command for seq in range(first + 1, last + 1)), (party.table, first, last)
            assert vocabulary.recorded_command(events[first].command) == vocabulary.command(command), command
    acks = Counter(seq for player in party.players for seq, _ in player.acks)
    assert set(acks.values()) == {1}
    assert erased <= acks.keys()
    return Counter(acked=len(acks), refused=sum(len(player.refusals) for player in party.players))


def every_client_holds_the_chain_and_found_no_fault(party, entries):
    for sitter in party.sitters:
        assert sitter.hashes == [entry.hash for entry in entries]
        assert not (faults := [alarm for alarm in sitter.client.alarms if alarm.code not in HONEST_DOUBTS]), faults
    return Counter(f"doubt {alarm.code}" for sitter in party.sitters for alarm in sitter.client.alarms)


def no_point_was_spent_twice(events):
    """Two spends of one point would both start from the same balance."""
    balances, spent = {}, 0
    for event in events.values():
        if isinstance(event, CharacterCreated):
            balances[event.character.id] = event.character.points
        elif isinstance(event, PointsChanged):
            assert event.before == balances[event.character]
            assert event.after >= 0
            balances[event.character] = event.after
            spent += event.after < event.before
    return Counter(spends=spent)


def every_lock_ended_in_its_roll(events):
    locks = [seq for seq, event in events.items() if event.lock]
    unlocks = [event.unlock for event in events.values() if event.unlock]
    assert [unlock.seq for unlock in unlocks if not unlock.abandoned] == locks
    return Counter(locks=len(locks))


async def every_archive_verifies(party, node):
    reports = []
    for sitter in party.sitters:
        archive = await node.archive({"table": party.table, "token": sitter.ticket.token})
        saved = node.log.with_name(f"{party.table}-{sitter.ticket.seat}.jsonl")
        saved.write_bytes(archive)
        reports.append(await asyncio.to_thread(_verify, saved, sitter.client.receipt))
        assert reports[-1].findings == (), (saved, reports[-1].findings[:3])
        assert reports[-1].counts.receipts == 1
    gm = reports[0].counts
    return Counter(archives=len(reports), rolls=gm.rolls, witnessed=gm.witnessed)


def _verify(path, receipt):
    with path.open("rb") as file:
        return verify_archive(file, [receipt])


async def every_view_is_as_a_newcomer_gets_it(party):
    for sitter in party.sitters:
        async with Client(sitter.ticket, after=sitter.client.head, witness=False) as newcomer:
            assert newcomer.view == sitter.client.view


def the_logs_hold_no_error_and_no_secret(nodes, parties):
    secrets = [SECRET, *(sitter.ticket.token for party in parties for sitter in party.sitters)]
    for node in nodes:
        output = node.output()
        lines = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
        assert not (errors := [line for line in lines if line["level"] == "error"]), errors
        assert "Traceback" not in output
        assert not any(secret in output for secret in [*secrets, node.host_key])
