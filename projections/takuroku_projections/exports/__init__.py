"""Exports a session or a campaign as a file. Each export is streamed, and holds only what the log's seat may read."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from takuroku_events.refusal import Refusal
from takuroku_events.text import Language, Text
from takuroku_projections.exports import archive, ccfolia, markdown, offline, spreadsheet
from takuroku_projections.exports.source import ExportSource
from takuroku_projections.reading.seat_log import SeatLog, session_numbered

Format = Literal["html", "ccfolia", "markdown", "csv", "archive"]
_CHUNK = 2**16
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class _Writer(NamedTuple):
    write: Callable[[ExportSource], Iterable[str]]
    suffix: str
    media_type: str


FORMATS: dict[str, _Writer] = {
    "html": _Writer(offline.write, ".html", "text/html; charset=utf-8"),
    "ccfolia": _Writer(ccfolia.write, "-ccfolia.html", "text/html; charset=utf-8"),
    "markdown": _Writer(markdown.write, ".md", "text/markdown; charset=utf-8"),
    "csv": _Writer(spreadsheet.write, ".csv", "text/csv; charset=utf-8"),
    "archive": _Writer(archive.write, ".jsonl", "application/jsonl; charset=utf-8"),
}


class Export(NamedTuple):
    filename: str
    media_type: str
    chunks: Iterator[bytes]


def export(
    log: SeatLog, format: str, session: int | None = None, language: Language = "ja", *, secrets: bool = False
) -> Export:
    """Bad arguments are refused at once. The log is read lazily, as the chunks are consumed."""
    if format not in FORMATS:
        problem = Text("形式は {formats} から選んでください。", "Choose a format from {formats}.")
        raise Refusal("malformed", problem.fill(formats=", ".join(FORMATS)))
    state = log.moment(log.head)[0]
    source = ExportSource(log, state, None if session is None else session_numbered(state, session), language, secrets)
    writer = FORMATS[format]
    table = "".join(letter for letter in log.table if letter.isascii() and letter.isalnum())[:12]
    name = f"takuroku-{table}" if session is None else f"takuroku-{table}-session{session}"
    return Export(name + writer.suffix, writer.media_type, _chunked(writer.write(source)))


def _chunked(pieces: Iterable[str]) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode()
        if len(chunk) >= _CHUNK:
            yield _as_text(bytes(chunk))
            chunk.clear()
    yield _as_text(bytes(chunk))


def _as_text(chunk: bytes) -> bytes:
    """Make control characters visible: a NUL would make the file binary, and an escape could drive a terminal."""
    return _CONTROL.sub(lambda control: chr(ord("␀") + control[0][0]).encode(), chunk)
