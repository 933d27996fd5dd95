"""The first schema, and the triggers that keep the log append-only."""

from alembic import op
from sqlalchemy import BigInteger, Column, LargeBinary, Text, text

revision = "0001"
down_revision = None

_ENVELOPE = ("table_id", "seq", "at", "audience", "prev", "digest", "hash", "readers", "thread", "command")
_OLD, _NEW = (", ".join(f"{row}.{column}" for column in _ENVELOPE) for row in ("OLD", "NEW"))
_NOT_AN_ERASURE = "NEW.salt IS NOT NULL OR NEW.body IS NOT NULL OR ({old}) {differs} ({new})"
_TABLE_STANDS = "EXISTS (SELECT 1 FROM tables WHERE id = OLD.table_id)"
_REMOVE_THE_REST = " ".join(
    f"DELETE FROM {name} WHERE table_id = OLD.id;"
    for name in ("entries", "credentials", "seeds", "locks", "answers", "snapshots")
)
_MESSAGE = "'the log is append-only'"

_SQLITE = [
    f"""CREATE TRIGGER entries_only_erased BEFORE UPDATE ON entries
        WHEN {_NOT_AN_ERASURE.format(old=_OLD, differs="IS NOT", new=_NEW)} OR OLD.rowid != NEW.rowid
        BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END""",
    f"""CREATE TRIGGER entries_go_with_their_table BEFORE DELETE ON entries WHEN {_TABLE_STANDS}
        BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END""",
    # INSERT OR REPLACE deletes without firing delete triggers.
    f"""CREATE TRIGGER entries_never_replaced BEFORE INSERT ON entries
        WHEN EXISTS (SELECT 1 FROM entries WHERE table_id = NEW.table_id AND seq = NEW.seq)
        OR EXISTS (SELECT 1 FROM entries WHERE table_id = NEW.table_id AND command = NEW.command)
        BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END""",
    f"CREATE TRIGGER tables_removed_whole AFTER DELETE ON tables BEGIN {_REMOVE_THE_REST} END",
    f"""CREATE TRIGGER tables_keep_their_id BEFORE UPDATE OF id ON tables
        BEGIN SELECT RAISE(ABORT, {_MESSAGE}); END""",
]
_POSTGRESQL = [
    f"""CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN RAISE integrity_constraint_violation USING MESSAGE = {_MESSAGE}; END $$""",
    f"""CREATE FUNCTION refuse_lone_delete() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF {_TABLE_STANDS} THEN RAISE integrity_constraint_violation USING MESSAGE = {_MESSAGE}; END IF;
        RETURN OLD; END $$""",
    f"""CREATE FUNCTION remove_the_rest() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN {_REMOVE_THE_REST} RETURN OLD; END $$""",
    f"""CREATE TRIGGER entries_only_erased BEFORE UPDATE ON entries FOR EACH ROW
        WHEN ({_NOT_AN_ERASURE.format(old=_OLD, differs="IS DISTINCT FROM", new=_NEW)})
        EXECUTE FUNCTION refuse_change()""",
    """CREATE TRIGGER entries_go_with_their_table BEFORE DELETE ON entries FOR EACH ROW
        EXECUTE FUNCTION refuse_lone_delete()""",
    "CREATE TRIGGER entries_never_truncated BEFORE TRUNCATE ON entries EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER tables_never_truncated BEFORE TRUNCATE ON tables EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER tables_keep_their_id BEFORE UPDATE OF id ON tables EXECUTE FUNCTION refuse_change()",
    "CREATE TRIGGER tables_removed_whole AFTER DELETE ON tables FOR EACH ROW EXECUTE FUNCTION remove_the_rest()",
]


def upgrade() -> None:
    def key(name: str) -> Column[str]:
        return Column(name, Text, primary_key=True)

    def number_key(name: str) -> Column[int]:
        return Column(name, BigInteger, primary_key=True, autoincrement=False)

    def required(*names: str) -> list[Column[str]]:
        return [Column(name, Text, nullable=False) for name in names]

    def optional(*names: str) -> list[Column[str]]:
        return [Column(name, Text) for name in names]

    op.create_table("facts", key("name"), *required("value"))
    op.create_table(
        "tables",
        key("id"),
        *required("game"),
        *optional("imported_key", "checkpoint"),
        *required("home"),
        Column("erased_at", BigInteger, nullable=False),
    )
    op.create_table(
        "entries",
        key("table_id"),
        number_key("seq"),
        *required("at", "audience", "prev", "digest", "hash"),
        *optional("salt", "body", "readers"),
        Column("thread", BigInteger),
        *optional("command"),
    )
    for columns, unique in ((["table_id", "thread", "seq"], False), (["table_id", "command"], True)):
        filled = text(f"{columns[1]} IS NOT NULL")
        name = f"entries_by_{columns[1]}"
        op.create_index(name, "entries", columns, unique=unique, sqlite_where=filled, postgresql_where=filled)
    op.create_table("credentials", key("hash"), *required("table_id"), *optional("seat", "role"))
    op.create_index("credentials_by_table", "credentials", ["table_id"])
    op.create_table("seeds", key("table_id"), key("seat"), *optional("seed"))
    op.create_table(
        "locks",
        key("table_id"),
        Column("seq", BigInteger, nullable=False),
        Column("private", LargeBinary, nullable=False),
    )
    op.create_table("answers", key("table_id"), number_key("lock_seq"), key("seat"), *required("share", "pledge"))
    op.create_table(
        "snapshots", key("table_id"), key("version"), number_key("seq"), Column("state", LargeBinary, nullable=False)
    )
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
