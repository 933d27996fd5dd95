"""When the embedded server backs itself up. The work is done in another process, so that play does not wait for it."""

import logging
import multiprocessing
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from takuroku_events.refusal import Refusal
from takuroku_events.store.file_copy import Progress, read_progress
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.jobs.worker import lower_priority
from takuroku_server.runtime.json_logging import log_to_stderr
from takuroku_server.upkeep.rotation import rotate

logger = logging.getLogger(__name__)
_LOOK_SECONDS = 2
_BETWEEN_SECONDS = 15 * 60
_FIRST_RETRY_SECONDS = 30
_STOP_SECONDS = 3
_REST = 4
"""After a backup, pause this many times as long as it took, so that endless erasures cannot keep the disk busy."""


@contextmanager
def keeping_backups(folder: DataFolder, days: int) -> Iterator[None]:
    schedule = _Schedule(folder, days)
    thread = Thread(target=schedule.run, name="takuroku-backups")
    thread.start()
    try:
        yield
    finally:
        schedule.stopping.set()
        thread.join()


class _Schedule:
    """A backup is due soon after a start or a deletion, and otherwise at intervals while there is play."""

    def __init__(self, folder: DataFolder, days: int) -> None:
        self._folder, self._days = folder, days
        self._saved: Progress | None = None
        self._saved_at = 0.0
        self.stopping = Event()

    def run(self) -> None:
        failures, pause = 0, 0.0
        while not self.stopping.wait(max(pause, _LOOK_SECONDS)):
            began, progress, pause = time.monotonic(), self._progress(), 0
            if progress and self._is_due(progress):
                failures = 0 if self._back_up(progress) else failures + 1
                pause = max(min(_FIRST_RETRY_SECONDS * failures, _BETWEEN_SECONDS), _REST * (time.monotonic() - began))
        if self._saved and (progress := self._progress()) and progress.deleted != self._saved.deleted:
            self._back_up(progress)

    def _progress(self) -> Progress | None:
        with suppress(Refusal):  # The node reports a store that is down.
            return read_progress(self._folder.database)
        return None

    def _is_due(self, progress: Progress) -> bool:
        if self._saved is None:
            return bool(progress.written or self._folder.own_backups())
        is_time = time.monotonic() - self._saved_at >= _BETWEEN_SECONDS
        return progress.deleted != self._saved.deleted or (is_time and progress != self._saved)

    def _back_up(self, progress: Progress) -> bool:
        process = multiprocessing.get_context("spawn").Process(target=_work, args=(self._folder, self._days))
        try:
            process.start()
        except OSError:
            logger.exception("backup_failed")
            return False
        while process.is_alive() and not self.stopping.is_set():
            process.join(0.1)
        process.join(_STOP_SECONDS)
        process.kill()  # The next start does it again.
        process.join()
        if process.exitcode == 0:
            self._saved, self._saved_at = progress, time.monotonic()
        return process.exitcode == 0


def _work(folder: DataFolder, days: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches this process too, but the server ends it.
    lower_priority(10)
    log_to_stderr()
    try:
        rotate(folder, days)
    except Refusal as reason:
        logger.error("backup_not_made", extra={"code": reason.code})
        sys.exit(1)
    except Exception:
        logger.exception("backup_failed")
        sys.exit(1)
