"""The archive itself. It verifies only from the first entry, so a session's holds all that came before it too."""

from collections.abc import Iterator

from takuroku_events.archive import checkpoint_line, entry_lines, header_line
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.exports.excerpt import Excerpt
from takuroku_projections.seat_log import events_of


def write(excerpt: Excerpt) -> Iterator[str]:
    log, last = excerpt.log, excerpt.until
    # A message that was erased later is missing its body, and only its erasure explains that.
    for entry, event in events_of(log, last, naming='"erase"'):
        if any(erased <= last for erased in event.erase):
            last = entry.seq
    checkpoint = log.checkpoint(last) or log.checkpoint(log.head)
    if checkpoint is None:
        raise Refusal("unsigned", Text("このログには署名がありません。", "This log has no signature."))
    yield header_line(log.table, log.key).decode()
    for entry in log.entries(0, checkpoint.seq):
        yield entry_lines((entry,)).decode()
    yield checkpoint_line(checkpoint).decode()
