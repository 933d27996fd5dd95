"""What a client tells its player, beside the faults that it finds in the chain."""

from takuroku_events.findings import Finding
from takuroku_events.text import Text

_FAULTS = {
    "history_differs": Text(
        "サーバーの履歴が、以前に見たものと違います。書き換えか巻き戻しがありました。",
        "The server's history differs from the one seen before. It was rewritten or cut short.",
    ),
    "key_changed": Text("サーバーの署名鍵が以前と違います。", "The server signs with another key than before."),
    "bad_checkpoint": Text(
        "サーバーの署名が、受け取った履歴と合いません。",
        "The server's signature does not fit the history that it sent.",
    ),
    "roll_swapped": Text(
        "このロールは、送ったコマンドやノンスのものではありません。",
        "This roll does not hold the command and the nonce that were sent.",
    ),
    "ack_without_entry": Text(
        "サーバーが受理したはずのコマンドが、ログにありません。",
        "The server accepted a command that is not in the log.",
    ),
}
# An honest server can cause these too, over a bad link, from a second device or after a restore.
_DOUBTS = {
    "commitment_replaced": Text(
        "あなたのシードが、使われないまま差し替えられました。",
        "Your seed was replaced without being used, so a roll may have been dropped.",
    ),
    "not_my_roll": Text(
        "あなたの席で、この端末以外からロールが行われました。", "A roll was made from your seat, but not from here."
    ),
    "left_out": Text(
        "立会人として応答しましたが、このロールには使われませんでした。",
        "You answered as a witness, and were left out of this roll.",
    ),
    "pledge_missing": Text(
        "立会いを申し出ていましたが、このロールでは求められませんでした。",
        "You had pledged to witness, and were not asked for this roll.",
    ),
    "not_fully_witnessed": Text("このロールには、欠けた立会人がいます。", "A witness is missing from this roll."),
    "lock_overdue": Text(
        "ロックされたロールが、いつまでも振られません。", "This roll was locked, and has still not been made."
    ),
    "unsigned": Text(
        "サーバーがこの履歴に署名しないため、後で証明できません。",
        "The server has not signed this history, so you could not prove it later.",
    ),
}


def alarm(seq: int, code: str) -> Finding:
    return Finding(seq, code, (_FAULTS | _DOUBTS)[code], fault=code in _FAULTS)
