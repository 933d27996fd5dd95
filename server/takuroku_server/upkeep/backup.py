"""An embedded store and its keys as one zip file, and the way back."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from msgspec import Struct

from takuroku_events.checkpoint import Signer
from takuroku_events.refusal import Refusal
from takuroku_events.store import StoreDamaged, open_store
from takuroku_events.store.file_copy import copy_file
from takuroku_events.text import Text
from takuroku_server.data_folder import DataFolder
from takuroku_server.upkeep.renewal import renew_restored

_STAGING = ".takuroku-"
_NOT_A_BACKUP = Text(
    "{path} は卓録のバックアップではないか、途中で切れているか、壊れています。",
    "{path} is not a Takuroku backup, or it is cut off or damaged.",
)
_IN_THE_WAY = Text(
    "{path} はすでにあり、卓録のバックアップではないので上書きしません。別の名前を指定してください。",
    "{path} exists and is not an earlier backup, so it is left alone. Choose another name.",
)
_NOT_EMPTY = Text(
    "{path} は空のフォルダではありません。復元は何も上書きしないので、新しいフォルダを --data で指定してください。",
    "{path} is not an empty folder. A restore never overwrites anything: name a new folder with --data.",
)
_NO_ROOM = Text(
    "復元には {size:,} バイトが必要ですが、{path} に空きがありません。",
    "The backup needs {size:,} bytes, and {path} has no room for them.",
)


class Saved(Struct, frozen=True):
    tables: int
    lacks_secret: bool
    """The tables are signed with a secret that is kept elsewhere, and that the server will need again."""


def back_up(folder: DataFolder, out: Path, secret: str | None = None, host_key: str | None = None) -> Saved:
    """`secret` and `host_key` are those that the server is given in place of the folder's own."""
    folder.require_store()
    if out.exists() and not _may_replace(out):
        raise Refusal("file_exists", _IN_THE_WAY.fill(path=out))
    out.parent.mkdir(parents=True, exist_ok=True)
    with _staging(out.parent) as stage:
        copy = copy_file(folder.database, stage.database)
        secrets = [known for known in (secret, folder.kept(folder.secret_file)) if known]
        secret = next((known for known in secrets if copy.key in (None, Signer(known).key)), None)
        keys = {stage.secret_file: secret, stage.host_key_file: host_key or folder.kept(folder.host_key_file)}
        draft = stage.path / "backup"
        draft.touch(0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as backup:
            stage.database.chmod(0o600)
            backup.write(stage.database, stage.database.name)
            for file, key in keys.items():
                if key:
                    backup.writestr(file.name, key + "\n")
        _put_in_place(draft, out)
    return Saved(copy.tables, lacks_secret=copy.key is not None and secret is None)


def restore(file: Path, folder: DataFolder) -> Saved:
    """Nothing is put in place until all of it is known to be sound."""
    _require_empty(folder)
    with _opened(file) as backup:
        folder.create()
        with _staging(folder.path) as stage:
            parts = _extract(backup, stage)
            with open_store(stage.database) as store:
                if faults := store.faults():
                    raise StoreDamaged(faults[0])
                saved = Saved(len(store.tables()), store.key() is not None and not stage.secret_file.exists())
            with folder.exclusive():
                _require_empty(folder)
                for part in parts:
                    _put_in_place(part, folder.path / part.name)
                with open_store(folder.database) as store:
                    renew_restored(store)
    return saved


@contextmanager
def _staging(parent: Path) -> Iterator[DataFolder]:
    """A private folder on the same disk as the result, so that the result can appear in one step."""
    with TemporaryDirectory(prefix=_STAGING, dir=parent) as path:
        yield DataFolder(Path(path))


@contextmanager
def _opened(file: Path) -> Iterator[ZipFile]:
    with file.open("rb") as content:
        try:
            with ZipFile(content) as backup:
                if DataFolder(file).database.name not in _members(backup):
                    raise BadZipFile
                yield backup
        # A zip that is encrypted or oddly compressed raises RuntimeError, and one with broken names ValueError.
        except (BadZipFile, EOFError, zlib.error, RuntimeError, ValueError):
            raise Refusal("not_a_backup", _NOT_A_BACKUP.fill(path=file)) from None


def _members(backup: ZipFile) -> dict[str, ZipInfo]:
    """By bare name, since a backup that was unpacked and zipped again has gained a folder."""
    members = {PurePosixPath(member.filename).name: member for member in backup.infolist()}
    if any(member.header_offset < 0 for member in members.values()):
        raise BadZipFile
    return members


def _extract(backup: ZipFile, stage: DataFolder) -> list[Path]:
    """No path is taken from the zip, so it cannot write anywhere else."""
    members = _members(backup)
    parts = [part for part in (stage.secret_file, stage.host_key_file, stage.database) if part.name in members]
    size = sum(members[part.name].file_size for part in parts)
    if size > shutil.disk_usage(stage.path).free:
        raise Refusal("no_room", _NO_ROOM.fill(size=size, path=stage.path.parent))
    for part in parts:
        part.touch(0o600)
        with backup.open(members[part.name]) as source, part.open("wb") as target:
            shutil.copyfileobj(source, target)
        if not part.stat().st_size:
            raise BadZipFile
    return parts


def _may_replace(file: Path) -> bool:
    with suppress(Refusal, OSError), _opened(file):
        return True
    return file.is_file() and not file.stat().st_size


def _require_empty(folder: DataFolder) -> None:
    def is_content(name: str) -> bool:
        return name not in (folder.lock_file.name, "lost+found") and not name.startswith(_STAGING)

    if folder.path.exists() and (folder.path.is_file() or any(is_content(f.name) for f in folder.path.iterdir())):
        raise Refusal("folder_not_empty", _NOT_EMPTY.fill(path=folder.path))


def _put_in_place(draft: Path, target: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    draft.replace(target)
