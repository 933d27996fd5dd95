"""What must be true of a table after any faults. Each check returns what it counted."""

import asyncio
import json
from collections import Counter

from takuroku import Client
from takuroku_events.log.body import decode_body
from takuroku_projections.verification import verify_archive
from takuroku_rules.games import game_named
from takuroku_rules.table.characters.points import PointsChanged
from takuroku_rules.table.characters.roster import CharacterCreated
from tests.support.server import SECRET

HONEST_DOUBTS = {"left_out", "not_fully_witnessed", "pledge_missing", "lock_overdue", "unsigned", "draw_refused"}
"""An outage can keep a share, a pledge or a signature from arriving in time, and a client is right to say so.
It also notes a roll that was refused, as a bot's often are."""
AFTER_A_RESTORE = {"restored", "pledge_dropped", "commitment_replaced", "lock_abandoned"}


async def examine(party, store, node, losses):
    """`losses` are what each restore took from this table."""
    vocabulary = game_named(party.game).vocabulary
    entries = [stored.entry for stored in store.scan(party.table)]
    events = {entry.seq: vocabulary.event(entry.body) for entry in entries if entry.body}
    lost = [entry for loss in losses for entry in loss.entries]
    counts = Counter(entries=len(entries))
    counts += restores_dropped_only_what_came_after_their_backups(party, entries, losses)
    counts += the_log_holds_each_acked_command_once_and_no_other(party, vocabulary, entries, events)
    counts += every_client_holds_the_chain_and_found_no_fault(party, entries, lost)
    counts += no_seed_or_share_was_used_twice([*entries, *lost])
    counts += no_point_was_spent_twice(events)
    counts += every_lock_ended_in_its_roll(events, losses)
    counts += await every_archive_verifies(party, node, events)
    await every_view_is_as_a_newcomer_gets_it(party)
    return counts


def is_at_rest(party, store):
    head = store.heads([party.table])[party.table]
    signed = {sitter.client.receipt and sitter.client.receipt.checkpoint.seq for sitter in party.sitters}
    return signed == {head}


def restores_dropped_only_what_came_after_their_backups(party, entries, losses):
    standing = {entry.hash for entry in entries}
    backed_up_at = {entry.hash: loss.backed_up_at for loss in losses for entry in loss.entries}
    dropped = [ack for player in party.players for ack in player.acks if ack.hash not in standing]
    for ack in dropped:
        assert ack.hash in backed_up_at, f"{party.table} lost {ack}, and not to a restore."
        assert ack.at > backed_up_at[ack.hash], f"{party.table} lost {ack}, which is older than the backup."
    return Counter(acked=len(dropped), dropped_by_restores=len(dropped))


def the_log_holds_each_acked_command_once_and_no_other(party, vocabulary, entries, events):
    starts = [seq for seq, event in events.items() if event.command and seq > party.began_at]
    erased = {entry.seq for entry in entries if entry.body is None}
    standing = {entry.hash for entry in entries}
    kept = {player: [ack for ack in player.acks if ack.hash in standing] for player in party.players}
    for player in party.players:
        assert not {"server_fault", "table_damaged"} & set(player.refusals)
        logged = [seq for seq in starts if events[seq].by == player.ticket.seat]
        acked = [(ack.seq, ack.command) for ack in kept[player] if ack.seq not in erased]
        for first, (last, command) in zip(logged, acked, strict=True):
            assert first <= last, (party.table, first, last, command)
            assert not any(events[seq].command for seq in range(first + 1, last + 1)), (party.table, first, last)
            assert vocabulary.recorded_command(events[first].command) == vocabulary.command(command), command
    acks = Counter(ack.seq for player in party.players for ack in kept[player])
    assert set(acks.values()) == {1}
    assert erased <= acks.keys()
    refused = sum(len(player.refusals) for player in party.players)
    return Counter(acked=len(acks), refused=refused, erased=len(erased))


def every_client_holds_the_chain_and_found_no_fault(party, entries, lost):
    """A client that saw entries which a restore took goes on from the number that it had reached, and says so."""
    chain, gone = [(entry.seq, entry.hash) for entry in entries], {(entry.seq, entry.hash) for entry in lost}
    for sitter in party.sitters:
        shown = set(sitter.shown)
        replaced = {seq for seq, _ in shown & gone}
        expected = [link for link in chain if link in shown or link[0] not in replaced]
        assert [link for link in sitter.shown if link not in gone] == expected, sitter.describe()
        honest = HONEST_DOUBTS | (AFTER_A_RESTORE if lost else set())
        assert not (faults := [alarm for alarm in sitter.client.alarms if alarm.code not in honest]), faults
    return Counter(f"doubt {alarm.code}" for sitter in party.sitters for alarm in sitter.client.alarms)


def no_seed_or_share_was_used_twice(entries):
    """Over every history that the table has had: what players saw before a restore, they still know."""
    draws = [draw for entry in entries if entry.body and (draw := decode_body(entry.body).draw)]
    seeds, shares = [draw.seed for draw in draws], [share.share for draw in draws for share in draw.shares]
    assert [secret for secret, uses in Counter(seeds + shares).items() if uses > 1] == []
    return Counter(seeds=len(seeds), shares=len(shares))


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


def every_lock_ended_in_its_roll(events, losses):
    """Only a lock that was open in a restored backup is given up, and that one must be: its shares may be known."""
    locks = [seq for seq, event in events.items() if event.lock]
    ends = {seq: event.unlock for seq, event in events.items() if event.unlock}
    assert [unlock.seq for unlock in ends.values()] == locks
    for seq, unlock in ends.items():
        assert unlock.abandoned == any(unlock.seq <= loss.kept < seq for loss in losses), (seq, unlock)
    return Counter(locks=len(locks), locks_given_up=sum(unlock.abandoned for unlock in ends.values()))


async def every_archive_verifies(party, node, events):
    given_up = [event.unlock.seq for event in events.values() if event.unlock and event.unlock.abandoned]
    reports = []
    for sitter in party.sitters:
        archive = await node.archive({"table": party.table, "token": sitter.ticket.token})
        saved = node.log.with_name(f"{party.table}-{sitter.ticket.seat}.jsonl")
        saved.write_bytes(archive)
        reports.append(await asyncio.to_thread(_verify, saved, sitter.client.receipt))
        found = [(finding.seq, finding.code) for finding in reports[-1].findings]
        assert found == [(seq, "lock_abandoned") for seq in given_up], (saved, found[:9], given_up)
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
    outages = Counter()
    for node in nodes:
        output = node.output()
        lines = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
        assert not (errors := [line for line in lines if line["level"] == "error"]), errors
        assert "Traceback" not in output
        assert not any(secret in output for secret in [*secrets, node.host_key])
        outages.update(f"logged {line['event']}" for line in lines if line["event"].endswith(("_down", "_waiting")))
    return outages
