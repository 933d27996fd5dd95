"""CSV, a row for each line. What users typed and what the table says are in different columns."""

import csv
import io
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterator

from takuroku_projections.exports.excerpt import Excerpt
from takuroku_rules.display.lines import Line

COLUMNS = (
    *("seq", "at", "kind", "tab", "readers", "player", "speaker", "said", "text"),
    *("dice", "total", "outcome", "notes", "thread"),
)


def write(excerpt: Excerpt) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    # Without the mark, a Japanese Excel reads the file as Shift JIS.
    yield BOM_UTF8.decode() + ",".join(COLUMNS) + "\r\n"
    for line in excerpt.settled.lines():
        writer.writerow([_as_text(cell) if isinstance(cell, str) else cell for cell in _row(excerpt, line)])
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _row(excerpt: Excerpt, line: Line) -> tuple[str | int | None, ...]:
    language = excerpt.language
    dice = (die.card[language] if die.card else f"D{die.sides}:{die.face}" for row in line.dice for die in row.dice)
    return (
        line.seq,
        line.at,
        line.kind,
        line.tab,
        line.private[language] if line.private else "",
        excerpt.settled.view.seat_name(line.by),
        line.speaker,
        line.said,
        excerpt.account(line),
        " ".join(dice),
        line.total,
        line.outcome,
        ", ".join(excerpt.marks(line)),
        line.thread,
    )


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that begins with one of these, and in Japanese their full-width forms too."""
    first = unicodedata.normalize("NFKC", cell.lstrip()[:1])
    return f"'{cell}" if first in ("=", "+", "-", "@", "−") or cell.startswith(("\t", "\r")) else cell
