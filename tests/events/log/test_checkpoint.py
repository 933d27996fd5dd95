import json

import msgspec
import pytest

from takuroku_events.log.checkpoint import Checkpoint, Receipt, Signer, read_receipt
from takuroku_events.refusal import Refusal
from tests.events.handmade_logs import VECTORS

HEAD = "ab" * 32


def test_the_published_signature_checks():
    header, *_, end = VECTORS["archive"]["lines"]
    assert Checkpoint(**end["checkpoint"]).is_signed(header["table"], header["key"])


def test_a_signature_holds_only_for_its_table_head_and_key():
    signer = Signer("secret")
    checkpoint = signer.checkpoint("t", 3, HEAD)
    assert checkpoint.is_signed("t", Signer("secret").key)
    assert not checkpoint.is_signed("u", signer.key)
    assert not any(checkpoint.is_signed("t", key) for key in (Signer("other").key, "", "not hex"))
    for change in ({"seq": 4}, {"hash": "00" * 32}, {"signature": "?"}):
        assert not msgspec.structs.replace(checkpoint, **change).is_signed("t", signer.key)


def test_a_secret_gives_the_same_key_in_every_release():
    assert Signer("secret").key == "5832ee37b83e75b66bb613140b1744b437e001607b956267e5e81adf74b5f53e"


def test_a_receipt_that_an_editor_saved_reads_the_same():
    receipt = Receipt("t", Signer("secret").key, Signer("secret").checkpoint("t", 3, HEAD))
    saved = json.dumps(msgspec.to_builtins(receipt), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert read_receipt(saved.encode("utf-8-sig")) == receipt


@pytest.mark.parametrize("content", [b"", b"{}", b"\xff\xfe{", b'{"table": "t", "key": "k", "checkpoint": 3}'])
def test_another_file_is_not_a_receipt(content):
    with pytest.raises(Refusal, match="not a Takuroku receipt"):
        read_receipt(content)
