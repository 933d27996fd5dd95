"""Bounding a read in bytes. An entry can be half a megabyte, so a limit on rows is not enough."""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import BigInteger, CompoundSelect, CursorResult, Select, bindparam, func, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

READ_BYTES = 4 * 2**20
"""A read of a range ends with the entry that brings its bodies to this size."""
MAX_THREAD_BYTES = 32 * 2**20
_FEW_ROWS = 25
_TOO_MUCH = Text(
    "関係する記録が多すぎて、一度に扱えません（上限{limit:,}バイト）。",
    "That rests on more than the {limit:,} bytes of related entries that can be read at once.",
)


class ByteLength(FunctionElement[int]):
    """The length of a text in bytes. SQLite has `octet_length` only since 3.43."""

    type = BigInteger()
    inherit_cache = True


@compiles(ByteLength)
def _octet_length(length: ByteLength, compiler: SQLCompiler, **options: Any) -> str:
    return f"octet_length({compiler.process(length.clauses, **options)})"


@compiles(ByteLength, "sqlite")
def _length_as_blob(length: ByteLength, compiler: SQLCompiler, **options: Any) -> str:
    return f"length(CAST({compiler.process(length.clauses, **options)} AS BLOB))"


def cut_by_bytes(query: Select[Any] | CompoundSelect[Any]) -> Select[Any]:
    """The first rows of a query of entries, up to the one whose body reaches the parameter `bytes`."""
    rows = query.subquery()
    earlier = func.sum(ByteLength(rows.c.body)).over(order_by=rows.c.seq, rows=(None, -1))
    counted = select(rows, func.coalesce(earlier, 0).label("earlier")).subquery()
    return select(*list(counted.c)[:-1]).where(counted.c.earlier < bindparam("bytes")).order_by(counted.c.seq)


def fetch_within(found: CursorResult[Any], most: int) -> Iterator[Sequence[Sequence[Any]]]:
    """Rows of entries, a few at a time, until their bodies reach a length of `most`."""
    body_of = itemgetter(list(found.keys()).index("body"))
    with found:
        # A few rows at a time are also freed before they can set off the garbage collector. These columns need no
        # conversion, so the driver's own tuples will do.
        while rows := found.cursor.fetchmany(_FEW_ROWS):
            yield rows
            most -= sum(map(len, filter(None, map(body_of, rows))))
            if most <= 0:
                return


def require_readable(size: int) -> None:
    """`size` is the total of the threads that must be in memory together."""
    if size >= MAX_THREAD_BYTES:
        raise Refusal("limit", _TOO_MUCH.fill(limit=MAX_THREAD_BYTES))
