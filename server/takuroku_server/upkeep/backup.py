"""Backing up an embedded store with its keys, and restoring it. Neither overwrites data that would be lost."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from takuroku_events.files import put_in_place
from takuroku_events.refusal import Refusal
from takuroku_events.store import open_store
from takuroku_events.store.file_copy import copy_file, read_facts
from takuroku_events.text import Text
from takuroku_server.config.data_folder import DataFolder, is_servers_file
from takuroku_server.upkeep.backup_file import (
    STAGING,
    UNREADABLE,
    Backup,
    pack,
    parts_of,
    require_room,
    staging,
    unpacked,
)
from takuroku_server.upkeep.comparing import is_sound, loss
from takuroku_server.upkeep.renewal import renew_restored

_IN_THE_WAY = Text(
    "{path} はすでにあり、卓録のバックアップとして読めないので上書きしません。別の名前を指定してください。",
    "{path} exists and cannot be read as an earlier backup, so it is left alone. Choose another name.",
)
_BETTER = Text(
    "{path} は上書きしません。{loss}それでも保存するには、別の名前を指定してください。",
    "{path} is left alone. {loss} To back up all the same, choose another name.",
)
_NOT_EMPTY = Text(
    "{path} には {name} があります。復元は何も上書きしないので、新しいフォルダを --data で指定してください。",
    "{path} holds {name}. A restore never overwrites anything: name a new folder with --data.",
)


class Saved(Struct, frozen=True):
    tables: int
    lacks_secret: bool
    """The tables are signed with a secret that is kept elsewhere, and that the server will need again."""
    damaged: list[str] = []


class Draft(Struct, frozen=True):
    """A backup that is written and checked, but not yet in its place."""

    file: Path
    backup: Backup
    damaged: list[str]


def back_up(folder: DataFolder, out: Path, secret: str | None = None, host_key: str | None = None) -> Saved:
    """`secret` and `host_key` are those that the server is given in place of the folder's own."""
    folder.require_not_moved()
    folder.require_store()
    out = out.resolve()
    if is_servers_file(out) or (out.exists() and not out.is_file()):
        raise Refusal("file_exists", _IN_THE_WAY.fill(path=out))
    with drafted(folder, out.parent, secret, host_key) as draft:
        if out.exists() and out.stat().st_size:
            _require_no_loss(out, draft)
        put_in_place(draft.file, out)
        return Saved(len(draft.backup.store.tables()), _lacks_secret(draft.backup), draft.damaged)


@contextmanager
def drafted(
    folder: DataFolder, parent: Path, secret: str | None = None, host_key: str | None = None
) -> Iterator[Draft]:
    """Write a backup below `parent`. It is checked by unpacking it again, as a restore would."""
    secret = folder.signing_secret(read_facts(folder.database), secret)
    host_key = host_key or folder.kept(folder.host_key_file)
    parent.mkdir(parents=True, exist_ok=True)
    require_room(parent, folder.database.stat().st_size)
    with staging(parent) as stage:
        copy_file(folder.database, stage.database)
        if read_facts(stage.database).is_removing:
            with open_store(stage.database) as copy:
                copy.tidy()
        for file, key in ((stage.secret_file, secret), (stage.host_key_file, host_key)):
            if key:
                file.write_text(key + "\n", "utf-8")
        written = pack(stage)
        stage.database.unlink()
        with unpacked(written, parent) as backup:
            damaged = [record.id for record in backup.store.tables() if not is_sound(backup, record)]
            yield Draft(written, backup, damaged)


def restore(file: Path, folder: DataFolder) -> Saved:
    """Restore into an empty folder, or one that has lost its store. Everything is checked before it is put in place."""
    _require_vacant(folder)
    folder.create()
    with unpacked(file, folder.path) as backup:
        _require_same_keys(folder, backup.folder)
        saved = Saved(len(backup.store.tables()), _lacks_secret(backup))
        backup.store.disown_seeds()
        backup.store.close()
        with folder.exclusive():
            _require_vacant(folder)
            for part in filter(Path.exists, parts_of(backup.folder)):
                put_in_place(part, folder.path / part.name)
            with open_store(folder.database) as store:
                renew_restored(store)
    return saved


def _lacks_secret(backup: Backup) -> bool:
    return backup.facts.key is not None and not backup.folder.secret_file.exists()


def _require_no_loss(earlier: Path, draft: Draft) -> None:
    try:
        with unpacked(earlier, earlier.parent) as old:
            lost = loss(old, draft.backup, draft.damaged)
    except Refusal as problem:
        if problem.code in UNREADABLE:
            raise Refusal("file_exists", _IN_THE_WAY.fill(path=earlier)) from None
        raise
    if lost:
        raise Refusal("better_backup", _BETTER.fill(path=earlier, loss=lost))


def _require_vacant(folder: DataFolder) -> None:
    """A journal that was left behind may hold the latest play, and would damage any other database."""

    def is_in_the_way(file: Path) -> bool:
        if file in (folder.database, folder.journal):
            return file.stat().st_size > 0
        return not (folder.is_ours(file) or file.name == "lost+found" or file.name.startswith(STAGING))

    files = [folder.path] if folder.path.is_file() else filter(is_in_the_way, sorted(folder.path.glob("*")))
    for file in files:
        raise Refusal("folder_not_empty", _NOT_EMPTY.fill(path=folder.path, name=file.name))


def _require_same_keys(folder: DataFolder, stage: DataFolder) -> None:
    for file in (folder.secret_file, folder.host_key_file):
        saved = stage.kept(stage.path / file.name)
        if saved and folder.kept(file) not in (None, saved):
            raise Refusal("folder_not_empty", _NOT_EMPTY.fill(path=folder.path, name=file.name))
