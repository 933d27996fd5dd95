"""An archive in which a witness pledges, answers and withdraws, with a receipt that names a generation of seeds."""

import json
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from takuroku_events.log.checkpoint import read_receipt
from takuroku_projections.verification import verify_archive

ARCHIVE, RECEIPT = (Path(__file__).with_name("withdrawals") / name for name in ("plain.jsonl", "receipt.json"))


def test_they_verify():
    with ARCHIVE.open("rb") as file:
        report = verify_archive(file, [read_receipt(RECEIPT.read_bytes())])
    counts = report.counts
    assert (report.level, counts.witnessed, counts.unwitnessed, counts.receipts) == ("sound", 1, 1, 1)


def test_they_are_as_the_log_format_says():
    bodies = [json.loads(json.loads(line)["body"]) for line in ARCHIVE.read_bytes().splitlines()[1:-1]]
    pledged, withdrawn = (body for body in bodies if body["type"] == "log.pledged")
    assert sha256(bytes.fromhex(withdrawn["withdrawal"])).hexdigest() == pledged["withdrawal_hash"]

    receipt = json.loads(RECEIPT.read_bytes())
    signed, key = receipt["checkpoint"], Ed25519PublicKey.from_public_bytes(bytes.fromhex(receipt["key"]))
    key.verify(
        bytes.fromhex(signed["generation_signature"]), f"takuroku-generation-1\n{signed['signature']}\n1".encode()
    )
