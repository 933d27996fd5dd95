"""The database's failures as refusals. The driver's errors can quote rows, and so secrets: they never escape."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

_UNAVAILABLE = Text("今はデータベースを利用できません（{cause}）。", "The database is unavailable for now ({cause}).")
_DAMAGED = Text("データベースが壊れています（{cause}）。", "The database is damaged ({cause}).")
_MISSING = Text(
    "卓録のデータ {place} がないか、空になっています。元に戻すか、バックアップから復元してください。",
    "The store {place} is missing or empty. Put it back, or restore a backup.",
)

UNREACHABLE = Text("接続できません", "it cannot be reached")
BUSY = Text("混み合っています", "it is busy")
OVERDUE = Text("応答がありません", "it does not answer")
NEARLY_FULL = Text("ディスクの空きがほとんどありません", "its disk is full, or nearly so")
_FULL = Text("ディスクに空きがないか、書き込めません", "its disk is full or cannot be written")
TURNED_AWAY = Text(
    "ユーザー名、パスワードまたはデータベース名が違うか、接続数が上限に達しています",
    "the user, password or database name is wrong, or it has too many connections",
)
_DENIED = Text("権限がありません", "permission is denied")

POSTGRES_DISK_FULL = "53100"
# By SQLite's primary result code, and by PostgreSQL's SQLSTATE.
_CAUSES: dict[object, Text] = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: _FULL,
    sqlite3.SQLITE_READONLY: _DENIED,
    sqlite3.SQLITE_CANTOPEN: Text("ファイルを開けません", "its file cannot be opened"),
    sqlite3.SQLITE_BUSY: BUSY,
    POSTGRES_DISK_FULL: _FULL,
    "53300": BUSY,
    "55P03": BUSY,
    "57014": BUSY,
    "57P01": UNREACHABLE,
    "42501": _DENIED,
}
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, "XX001", "XX002"}


class StoreUnavailable(Refusal):
    """Nothing is half written. A commit whose answer was lost may have succeeded, so resend the same command id."""

    def __init__(self, cause: Text) -> None:
        super().__init__("store_unavailable", _UNAVAILABLE.fill(cause=cause), retry=True)
        self.cause = cause


class StoreDamaged(Refusal):
    def __init__(self, cause: Text) -> None:
        super().__init__("store_damaged", _DAMAGED.fill(cause=cause))


class StoreMissing(Refusal):
    def __init__(self, place: object) -> None:
        super().__init__("no_store", _MISSING.fill(place=place))


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except DBAPIError as problem:
        raise _refusal_for(problem.orig) from None
    except sqlite3.Error as problem:
        raise _refusal_for(problem) from None
    except SQLAlchemyError:
        raise StoreUnavailable(BUSY) from None


def _refusal_for(problem: BaseException | None) -> Refusal:
    code = getattr(problem, "sqlite_errorcode", 0) & 0xFF or getattr(problem, "sqlstate", None)
    name = Text.of(getattr(problem, "sqlite_errorname", code))
    if code in _DAMAGE:
        return StoreDamaged(name)
    if code:
        return StoreUnavailable(_CAUSES.get(code, name))
    # Python's own decoding of a row is the one operation here that fails without a code from SQLite.
    if isinstance(problem, sqlite3.OperationalError):
        return StoreDamaged(Text("UTF-8でないテキストがあります", "it holds text that is not UTF-8"))
    return StoreUnavailable(UNREACHABLE)
