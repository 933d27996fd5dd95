"""The shared store: any number of nodes, each with one writer connection."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from threading import RLock

from msgspec import json
from sqlalchemy import URL, ColumnElement, Connection, LargeBinary, Table, create_engine, delete, event, func
from sqlalchemy.exc import DBAPIError

from takuroku_events.refusal import Refusal
from takuroku_events.store import schema
from takuroku_events.store.backend import TAIL_COLUMNS, Backend, Claim, Row, decode_claims, write_and_delete
from takuroku_events.store.errors import POSTGRES_DISK_FULL, TURNED_AWAY, StoreUnavailable
from takuroku_events.store.migrations import migrate
from takuroku_events.text import Text

_NO_DRIVER = Text(
    "このコンピューターには PostgreSQL のドライバー（psycopg）がありません。--database を付けずに起動してください。",
    "This computer has no PostgreSQL driver (psycopg). Leave out --database to use the embedded store.",
)
# A node that hangs in a transaction is cut off, so that its tables pass to the others.
_SETTINGS = """
    SET statement_timeout = '10s'; SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '10s';
    SET jit = off; SET enable_seqscan = off;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
"""
_CONNECTION = {
    "connect_timeout": "5",
    "tcp_user_timeout": "15000",
    "keepalives_idle": "10",
    "keepalives_interval": "2",
    "application_name": "takuroku",
}
_MAINTENANCE_LOCK = int.from_bytes(b"takuroku")
# A dump comes back in a new cluster or a new relation, and a recovery or a failover on a new timeline.
_CLUSTER = """
    (SELECT system_identifier FROM pg_control_system()), left(pg_walfile_name(pg_current_wal_lsn()), 8)
"""
# Aurora refuses to name its timeline. There a recovery or a failover comes back on another instance.
_AURORA_CLUSTER = "aurora_db_instance_identifier()"
_IS_AURORA = "SELECT to_regproc('aurora_db_instance_identifier') IS NOT NULL"
_HOME = """
    SELECT concat_ws(' ', {cluster}, 'entries'::regclass::oid,
        (SELECT oid FROM pg_database WHERE datname = current_database()))
"""
# Nobody waits for a table's row, and nothing else of a table is written without it, so nodes cannot deadlock.
_CLAIM = """
    WITH claimed AS (
        SELECT id, home, imported_key FROM tables
        WHERE id = ANY(ARRAY(SELECT json_array_elements_text(%s::json)))
        FOR UPDATE SKIP LOCKED)
    SELECT coalesce(json_object_agg(id, json_build_array(
        coalesce((SELECT seq || ':' || hash FROM entries WHERE table_id = id ORDER BY seq DESC LIMIT 1), ''),
        home = ({home}), imported_key IS NOT NULL)), '{{}}')::text
    FROM claimed
"""
# The limit makes the planner use one index lookup per command, whatever it guesses of the table's size.
_ACKS = """
    SELECT coalesce(json_agg(json_build_array(table_id, command, seq)), '[]')::text
    FROM json_array_elements(%s::json) AS item,
        LATERAL (SELECT * FROM entries WHERE table_id = item->>0 AND command = item->>1 LIMIT 1) AS found
"""
_START = "(item->>1)::bigint"
_TAILS = f"""
    SELECT place - 1, {TAIL_COLUMNS.format(start=_START)}
    FROM json_array_elements(%s::json) WITH ORDINALITY AS starts (item, place),
        LATERAL (
            SELECT *, sum(octet_length(body)) FILTER (WHERE seq > {_START})
                OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS earlier
            FROM entries WHERE table_id = item->>0 AND seq >= {_START} ORDER BY seq LIMIT %s
        ) AS found
    WHERE coalesce(earlier, 0) < %s
    ORDER BY seq
"""
_NOT_UTF8 = Text(
    "このデータベースの文字コードは {encoding} で、保存できない文字があります。"
    "createdb --encoding UTF8 --template template0 で作ったデータベースを使ってください。",
    "This database's encoding is {encoding}, which cannot hold all that players write. "
    "Use one that is made with createdb --encoding UTF8 --template template0.",
)


class Postgres(Backend):
    acks_sql, tails_sql = _ACKS, _TAILS

    def __init__(self, url: URL, *, create: bool) -> None:
        if find_spec("psycopg") is None:
            raise Refusal("no_driver", _NO_DRIVER)
        self._name, self._may_create = url.database or "PostgreSQL", create
        self._home = self._claim = ""
        self._was_full = False
        url = url.set(drivername="postgresql+psycopg", query={**_CONNECTION, **url.query, "client_encoding": "utf8"})
        options = {"hide_parameters": True, "pool_pre_ping": True, "pool_timeout": 10}
        self._lock = RLock()
        self._writer = create_engine(url, pool_size=1, max_overflow=0, **options)
        self.readers = create_engine(url, pool_size=4, max_overflow=4, isolation_level="AUTOCOMMIT", **options)
        for engine in (self._writer, self.readers):
            event.listen(engine, "engine_connect", _configure)

    def open(self) -> None:
        self._log_in()
        with self.maintaining() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
            if encoding not in ("UTF8", "SQL_ASCII"):  # The second keeps whatever bytes it is given.
                raise Refusal("bad_encoding", _NOT_UTF8.fill(encoding=encoding))
            migrate(connection, self._name, create=self._may_create)
            is_aurora = connection.exec_driver_sql(_IS_AURORA).scalar_one()
        self._home = _HOME.format(cluster=_AURORA_CLUSTER if is_aurora else _CLUSTER)
        self._claim = _CLAIM.format(home=self._home)

    def _log_in(self) -> None:
        """A failed connection has no SQLSTATE, so a ping tells a refused login from a server that is down."""
        from psycopg import errors, pq  # Slow to import, and the embedded store does without it.

        try:
            self._writer.connect().close()
        except DBAPIError as problem:
            url = self._writer.url.set(drivername="postgresql").render_as_string(hide_password=False)
            if not isinstance(problem.orig, errors.ConnectionTimeout) and pq.PGconn.ping(url.encode()) == pq.Ping.OK:
                raise StoreUnavailable(TURNED_AWAY) from None
            raise

    @contextmanager
    def writing(self, *, needs_room: bool = True) -> Iterator[Connection]:
        """Ignores `needs_room`: no query tells how much room PostgreSQL's disk has left."""
        with self._lock, self._writer.begin() as connection:
            yield connection

    @contextmanager
    def maintaining(self) -> Iterator[Connection]:
        with self.writing() as connection:
            connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MAINTENANCE_LOCK})")
            yield connection

    removing = maintaining

    def delete_table(self, connection: Connection, table: str) -> bool:
        return bool(connection.execute(delete(schema.tables).where(schema.tables.c.id == table)).rowcount)

    def delete_leftovers(self, connection: Connection, table: str) -> bool:
        return sum(connection.execute(delete(p).where(p.c.table_id == table)).rowcount for p in schema.PARTS) > 0

    def make_room(self) -> None:
        """A backup, an autovacuum or the full disk itself may have kept a removal from freeing its space."""
        if self._was_full:
            self.compact()

    def try_writing(self, thorough: bool) -> None:
        self._was_full = False
        try:
            with self.writing() as connection:
                # A row lock is the least write that makes a commit wait for the disk and for a synchronous standby.
                connection.exec_driver_sql("SELECT FROM facts WHERE name = 'key' FOR KEY SHARE")
                if thorough:
                    write_and_delete(connection)
        except DBAPIError as problem:
            self._was_full = getattr(problem.orig, "sqlstate", None) == POSTGRES_DISK_FULL
            raise

    def home(self, connection: Connection) -> str:
        return str(connection.exec_driver_sql(self._home).scalar_one())

    def claim(self, connection: Connection, tables: Collection[str]) -> dict[str, Claim]:
        wanted = json.encode(list(tables)).decode()
        return decode_claims(connection.exec_driver_sql(self._claim, (wanted,)).scalar_one())

    def insert(self, connection: Connection, table: Table, rows: Sequence[Row], on_conflict: str = "") -> None:
        # One JSON parameter is encoded in C, and the statement stays prepared for any number of rows.
        if rows:
            connection.exec_driver_sql(_insert(table, on_conflict), (json.encode(rows).decode(),))

    def utf8(self, text: ColumnElement[str]) -> ColumnElement[bytes]:
        return func.convert_to(text, "UTF8", type_=LargeBinary)

    def scrub(self, *, erased: bool = False) -> None:
        """PostgreSQL reuses the space of old rows by itself, and its files are its administrator's."""

    def compact(self) -> None:
        """Autovacuum would come too, but perhaps not for minutes, or not at all for a small share of the rows."""
        with suppress(DBAPIError), self.readers.connect() as connection:
            del connection.info["configured"]  # So that its next user gets the usual timeout back.
            connection.exec_driver_sql("SET statement_timeout = 0")
            for part in schema.PARTS:
                # One may need a block that another is about to free.
                with suppress(DBAPIError):
                    connection.exec_driver_sql(f"VACUUM (SKIP_LOCKED) {part.name}")

    def tidy(self) -> None:
        """Space that `compact` had to leave is freed by autovacuum, or by `make_room` once the disk is full."""

    def faults(self) -> list[str]:
        return []

    def close(self) -> None:
        self.readers.dispose()
        self._writer.dispose()


def _configure(connection: Connection) -> None:
    if not connection.info.get("configured"):
        connection.exec_driver_sql(_SETTINGS)
        connection.commit()
        connection.info["configured"] = True


@cache
def _insert(table: Table, on_conflict: str) -> str:
    values = [
        f"decode(item->>{place}, 'base64')"
        if isinstance(column.type, LargeBinary)
        else f"(item->>{place})::{column.type}"
        for place, column in enumerate(table.columns)
    ]
    return (
        f"INSERT INTO {table.name} ({', '.join(table.columns.keys())}) "
        f"SELECT {', '.join(values)} FROM jsonb_array_elements(%s::jsonb) AS item {on_conflict}"
    )
