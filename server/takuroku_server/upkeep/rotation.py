"""The embedded server's automatic backups: it keeps the last one of each of a few days."""

import logging
import shutil
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from takuroku_events.files import put_in_place
from takuroku_events.refusal import Refusal
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.upkeep.backup import Draft, drafted
from takuroku_server.upkeep.backup_file import STAGING, UNREADABLE, pack, require_room, unpacked
from takuroku_server.upkeep.comparing import loss
from takuroku_server.upkeep.purging import erased_in, leftovers, purge

logger = logging.getLogger(__name__)
_DAY = len("auto-2027-01-31")
_SCRATCH_COPIES = 3
_LEFT_FREE = 128 * 2**20
"""The space that a backup leaves free, which is more than play needs."""
_LEAST_LEFT_FREE = 4 * 2**20
"""A backup that replaces earlier ones frees its space again within moments, so it may use play's reserve."""


def rotate(folder: DataFolder, days: int | None = None) -> None:
    """Make a backup. Then drop those that it makes needless, and take deleted things out of any others.

    Without `days`, none is dropped for its age. On a nearly full disk only one is kept, unless another has more.
    Raises `Refusal` or `OSError` if any of this could not be done.
    """
    folder.require_store()
    folder.backups.mkdir(0o700, exist_ok=True)
    with FileLock(f"{folder.lock_file}-backups", mode=0o600):
        # A run that was cut off leaves these, and they may hold text that has been erased since.
        for stage in folder.backups.glob(f"{STAGING}*"):
            shutil.rmtree(stage)
        size = sum(file.stat().st_size for file in (folder.database, folder.journal) if file.exists())
        scratch, earlier = _SCRATCH_COPIES * size, folder.own_backups()
        require_room(folder.backups, scratch + (_LEAST_LEFT_FREE if earlier else _LEFT_FREE))
        if shutil.disk_usage(folder.backups).free < scratch + _LEFT_FREE:
            days = 1
        with drafted(folder, folder.backups) as draft:
            newest = folder.backups / f"auto-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
            put_in_place(draft.file, newest)
            if draft.damaged:
                logger.error("table_damaged", extra={"table": draft.damaged[0]})
            _review_all(earlier, _wanted([*earlier, newest], days), draft)


def _wanted(files: list[Path], days: int | None) -> list[Path]:
    last_of_each_day = {file.name[:_DAY]: file for file in files}
    return list(last_of_each_day.values())[-days if days else 0 :]


def _review_all(earlier: list[Path], wanted: list[Path], draft: Draft) -> None:
    """An error with one file does not stop the review of the others."""
    erased = erased_in(draft.backup) if earlier else {}
    problems = []
    for file in earlier:
        try:
            _review(file, draft, erased, wanted=file in wanted)
        except Refusal as problem:
            if problem.code in UNREADABLE and not draft.damaged:
                file.unlink()  # It cannot be restored, and the new one can.
            else:
                problems.append(problem)
    if problems:
        raise problems[0]


def _review(file: Path, draft: Draft, erased: dict[str, dict[int, str]], *, wanted: bool) -> None:
    with unpacked(file, file.parent) as old:
        found = leftovers(old, draft.backup, erased)
        if wanted and not found:
            return
        if loss(old, draft.backup, draft.damaged) is None:
            file.unlink()
        elif found:
            # This backup has something that the store has lost, so it stays whatever its age.
            purge(old.store, found)
            old.store.close()
            rewritten = pack(old.folder)
            old.folder.database.unlink()
            with unpacked(rewritten, file.parent):
                put_in_place(rewritten, file)
