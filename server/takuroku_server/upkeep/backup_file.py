"""A backup's format: a zip of the SQLite file and the keys."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.store import Store, StoreDamaged, StoreMissing, open_store
from takuroku_events.store.file_copy import Facts, read_facts
from takuroku_events.text import Text
from takuroku_server.config.data_folder import DataFolder

STAGING = ".takuroku-"
UNREADABLE = ("not_a_backup", "store_damaged")
"""The codes with which `unpacked` says that the file itself is at fault."""
_NOT_A_BACKUP = Text(
    "{path} は卓録のバックアップではないか、途中で切れているか、壊れています。",
    "{path} is not a Takuroku backup, or it is cut off or damaged.",
)
_NO_ROOM = Text(
    "少なくとも {size:,} バイトの空きが必要ですが、{path} に足りません。",
    "This needs at least {size:,} free bytes, and {path} has fewer.",
)


class Backup(Struct, frozen=True):
    """A scratch copy of a backup. Changing it does not change the zip."""

    folder: DataFolder
    store: Store
    facts: Facts


@contextmanager
def staging(parent: Path) -> Iterator[DataFolder]:
    """A private folder on the same disk as the result, so that the result can appear in one step."""
    with TemporaryDirectory(prefix=STAGING, dir=parent) as path:
        yield DataFolder(Path(path))


def parts_of(folder: DataFolder) -> list[Path]:
    return [folder.secret_file, folder.host_key_file, folder.database]


def pack(folder: DataFolder) -> Path:
    """Zip a staging folder whose store is closed, into that same folder."""
    file = folder.path / "backup.zip"
    file.touch(0o600)
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as backup:
        for part in filter(Path.exists, parts_of(folder)):
            part.chmod(0o600)
            backup.write(part, part.name)
    return file


@contextmanager
def unpacked(file: Path, parent: Path) -> Iterator[Backup]:
    """Unpack below `parent`, and check the zip's checksums and the database's structure."""
    with staging(parent) as stage:
        _extract(file, stage)
        try:
            store = open_store(stage.database, create=False)
        except StoreMissing:
            raise Refusal("not_a_backup", _NOT_A_BACKUP.fill(path=file)) from None
        with store:
            if faults := store.faults():
                raise StoreDamaged(faults[0])
            yield Backup(stage, store, read_facts(stage.database))


def require_room(path: Path, size: int) -> None:
    if size > shutil.disk_usage(path).free:
        raise Refusal("no_room", _NO_ROOM.fill(size=size, path=path))


def _extract(file: Path, stage: DataFolder) -> None:
    """No path is taken from the zip, so it cannot write anywhere else."""
    with file.open("rb") as content:
        try:
            with ZipFile(content) as backup:
                members = _members(backup)
                parts = [part for part in parts_of(stage) if part.name in members]
                require_room(stage.path.parent, sum(members[part.name].file_size for part in parts))
                for part in parts:
                    part.touch(0o600)
                    with backup.open(members[part.name]) as source, part.open("wb") as target:
                        shutil.copyfileobj(source, target)
                    if not part.stat().st_size:
                        raise BadZipFile
        # A zip that is encrypted or oddly compressed raises RuntimeError, and one with broken names ValueError.
        except (BadZipFile, EOFError, zlib.error, RuntimeError, ValueError):
            raise Refusal("not_a_backup", _NOT_A_BACKUP.fill(path=file)) from None


def _members(backup: ZipFile) -> dict[str, ZipInfo]:
    """By bare name, since a backup that was unpacked and zipped again has gained a folder."""
    members = {PurePosixPath(member.filename).name: member for member in backup.infolist()}
    if any(member.header_offset < 0 for member in members.values()):
        raise BadZipFile
    return members
