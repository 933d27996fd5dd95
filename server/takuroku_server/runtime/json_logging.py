"""Logs one JSON object a line. A line holds ids and counts, never what anyone sent."""

import logging
import traceback
from datetime import UTC, datetime

import msgspec

from takuroku_events.log.entry import timestamp

_FIELDS = ("table", "seat", "seq", "code", "game", "cause")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "at": timestamp(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "pid": record.process,
            # Only the first line: asyncio goes on to quote the objects involved.
            "event": record.getMessage().partition("\n")[0],
        }
        line |= {field: getattr(record, field) for field in _FIELDS if hasattr(record, field)}
        if record.exc_info and (problem := record.exc_info[1]):
            # An exception's message may quote a whisper or a seed, so only its kind and its place are told.
            frames = traceback.extract_tb(problem.__traceback__)
            line |= {"error": type(problem).__name__, "trace": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}
        return msgspec.json.encode(line).decode()


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("takuroku_server").setLevel(logging.INFO)
