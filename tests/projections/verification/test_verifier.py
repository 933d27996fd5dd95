import io
import json
from codecs import BOM_UTF8

import pytest

from takuroku.testing.table import AKI, SIGNER, Table, refused
from takuroku_events.log.checkpoint import Receipt, Signer
from takuroku_projections.verification import verify_archive, verify_entries
from takuroku_rules.table.chat.message_edits import AmendMessage, EraseMessage
from takuroku_rules.table.chat.say import Say
from tests.support.archives import campaign, edited, first_fault, verified, whole, with_body


@pytest.fixture
def table():
    table = Table()
    for text in "Hello", "2D6", "Goodbye":
        table.do(AKI, Say(text))
    return table


def receipt(table, seq, signer=SIGNER, of=Table.id):
    return Receipt(of, signer.key, signer.checkpoint(of, seq, table.log[seq - 1].entry.hash))


def test_an_archive_that_an_editor_saved_again_verifies_the_same():
    archive = campaign("cthulhutech").archive()
    lines = (json.dumps(json.loads(line), sort_keys=True).encode() for line in archive.splitlines())
    assert verify_archive(io.BytesIO(BOM_UTF8 + b"\r\n\r\n".join(lines))) == verify_archive(io.BytesIO(archive))


def test_a_file_that_is_cut_off_says_where_it_ends_and_blames_nothing_before(table):
    table.do(AKI, EraseMessage(6))
    report = verify_archive(io.BytesIO(b"\n".join(table.archive().splitlines()[:-2])))
    assert [(found.seq, found.code) for found in report.findings] == [(9, "cut_off")]


def test_a_log_must_open_a_table_of_a_known_game(table):
    assert first_fault(verified(table, [])) == (1, "no_opening")
    assert first_fault(verified(table, edited(whole(table), 1, game="chess"))) == (1, "unknown_game")
    assert first_fault(verified(table, with_body(whole(table), 1, "damaged"))) == (1, "wrong_digest")


def test_a_command_finds_what_it_cites_however_long_ago(table):
    table.do(AKI, AmendMessage(6, "Hullo"))
    for _ in range(200):
        table.do(AKI, Say("..."))
    table.do(AKI, AmendMessage(6, "Hallo"))
    assert verify_entries(table.id, whole(table)).counts.passed == table.head


def test_a_command_cannot_cite_an_entry_that_is_still_to_come(table):
    amended = table.head + 1
    table.do(AKI, AmendMessage(6, "Hullo"))
    table.do(AKI, Say("Later"))
    command = {"type": "amend_message", "seq": amended + 1, "text": "Hullo"}
    forged = edited(whole(table), amended, command=command, thread=amended + 1)
    assert first_fault(verified(table, forged)) == (amended, "refused")


def test_a_seq_that_no_database_could_hold_is_a_bad_line():
    archive = campaign("plain").archive().replace(b'{"seq":9,', b'{"seq":%d,' % 10**30)
    assert first_fault(verify_archive(io.BytesIO(archive))) == (9, "bad_line")


def test_of_very_many_faults_the_first_are_kept_and_all_are_counted():
    table = campaign("plain")
    report = verify_entries("another table", whole(table))
    assert (report.first_bad, len(report.findings), report.counts.faults) == (1, 100, table.head)


def test_a_receipt_that_the_log_agrees_with_is_counted(table):
    report = verified(table, receipts=[receipt(table, 7)])
    assert (report.ok, report.counts.receipts) == (True, 1)


def test_only_a_receipt_shows_a_consistent_rewrite(table):
    forged = edited(whole(table), 6, text="I concede", command={"type": "say", "text": "I concede"})
    assert verified(table, forged).ok
    assert first_fault(verified(table, forged, [receipt(table, 7)])) == (7, "rewritten")


def test_only_a_receipt_shows_that_the_end_was_cut_off_and_signed(table):
    assert verified(table, whole(table)[:6]).ok
    assert first_fault(verified(table, whole(table)[:6], [receipt(table, 8)])) == (7, "shortened")


def test_an_archive_under_another_key_than_the_receipts_fails(table):
    assert first_fault(verified(table, receipts=[receipt(table, 7, Signer("the real server"))])) == (8, "other_key")


def test_a_receipt_that_proves_nothing_is_refused(table):
    with refused("other_table"):
        verified(table, receipts=[receipt(table, 7, of="another")])
    with refused("unsigned_receipt"):
        verified(table, receipts=[Receipt(table.id, Signer("another").key, receipt(table, 7).checkpoint)])
