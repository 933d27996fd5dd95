"""Moves tables from the embedded store into PostgreSQL."""

from collections.abc import Iterator

from takuroku_events.refusal import Refusal
from takuroku_events.store import Store
from takuroku_events.text import Text

_DIFFERS = Text(
    "卓 {table} は移行先にもあり、内容が違います。何も上書きしていません。",
    "The table {table} is in both stores, with different logs. Nothing was overwritten.",
)


def move_tables(source: Store, target: Store) -> Iterator[tuple[str, bool]]:
    """Copy every table, and yield its id and whether it is there: one that was removed from `target` stays away.

    Safe to repeat after an interruption. No server may be running on `source`.
    """
    if key := source.key():
        target.claim_key(key)
    records = source.tables()
    arrived = target.heads([record.id for record in records])
    for table, head in source.heads(arrived).items():
        if head != arrived[table] or source.read(table, head - 1) != target.read(table, head - 1):
            raise Refusal("table_exists", _DIFFERS.fill(table=table))
    # Otherwise receipts from a history that was lost long ago would be taken for a new rollback.
    target.reach_generation(source.generation())
    for record in records:
        was_removed = record.id not in arrived and target.has_copied(record.id)
        if record.id not in arrived and not was_removed:
            target.copy_table(source, record)
        yield record.id, not was_removed
    # The target now uses these seeds. If the old folder is ever served again, it must renew them.
    source.disown_seeds()
