"""Another server's archive, kept read-only for replay and audit."""

import re
from collections.abc import Iterable, Iterator

from takuroku_events.log.audience import Role, Stored
from takuroku_events.log.body import decode_body
from takuroku_events.log.entry import Entry
from takuroku_events.refusal import Refusal
from takuroku_events.store import Credential, Store, TableRecord
from takuroku_events.text import Text
from takuroku_projections.reading.pictures import picture_uses
from takuroku_projections.verification.archive_log import ArchiveLog
from takuroku_server.config.settings import new_token
from takuroku_server.pictures.decoding import restore_sizes
from takuroku_server.storage.snapshots import state_at

_VIEWERS: tuple[Role, ...] = ("spectator", "gm")
_is_table_id = re.compile(r"[A-Za-z0-9_-]{1,64}").fullmatch
_ODD_ID = Text(
    "このログ原本の卓IDは使えません。使えるのは英数字と - _ で、64文字までです。",
    "This archive's table id cannot be used here. An id is up to 64 letters, digits, - and _.",
)
_NOT_WHOLE = Text(
    "これは公開用のコピーで、編集・取り消しされた発言が伏せられています。"
    "取り込むには、席のログ原本（秘密を含めた書き出し）を使ってください。",
    "This is a copy for publishing, without the messages that were retracted or amended. "
    "Import a seat's own archive: the export that includes its secrets.",
)


def import_table(store: Store, log: ArchiveLog, opener: str | None = None) -> dict[Role, str]:
    """Store a verified archive or a table of old logs, and return a token to view it with for each role."""
    if not log.report.ok:
        raise ValueError("only a verified archive may be imported")
    if not _is_table_id(log.table):
        raise Refusal("bad_table_id", _ODD_ID)
    if log.withholds:
        raise Refusal("not_whole", _NOT_WHOLE)
    tokens, credentials = viewer_tokens(log.table)
    record = TableRecord(log.table, log.game.name, log.key, log.report.checkpoint, opener)
    uses = [use for use in picture_uses(log) if log.has_picture(use.picture)]
    pictures = (restore_sizes(log.picture(picture, "full") or b"") for picture in {use.picture for use in uses})
    store.adopt(record, _as_stored(log.entries()), credentials, pictures, uses)
    # This saves the table's snapshots, so that the first viewer does not wait for them.
    state_at(store, log.game, log.table)
    return tokens


def viewer_tokens(table: str) -> tuple[dict[Role, str], list[Credential]]:
    tokens = {role: new_token() for role in _VIEWERS}
    return tokens, [Credential.for_viewer(token, table, role) for role, token in tokens.items()]


def _as_stored(entries: Iterable[Entry]) -> Iterator[Stored]:
    for entry in entries:
        body = decode_body(entry.body or "{}")
        yield Stored(entry, body.to, body.thread if body.thread and 0 < body.thread <= entry.seq else None)
