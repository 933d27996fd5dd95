"""The folder that holds a server's embedded store and its keys, readable by its user alone."""

import os
import secrets
from contextlib import AbstractContextManager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from takuroku_events.log.checkpoint import Signer
from takuroku_events.refusal import Refusal
from takuroku_events.store.file_copy import Facts
from takuroku_events.text import Text

_SERVED = "served-database-"
_IN_USE = Text(
    "データフォルダ {path} は、別の卓録サーバーが使用中です。内蔵データベースを使えるサーバーは1つだけです。"
    "そちらを止めるか、--data で別のフォルダを指定してください。"
    "複数のサーバーで共有するには --database で PostgreSQL を使います。",
    "Another Takuroku server is using the data folder {path}, and an embedded store takes only one. "
    "Stop it, or choose another folder with --data. To share tables between servers, use PostgreSQL with --database.",
)
_NO_STORE = Text(
    "{path} に卓録のデータがありません。サーバーのデータフォルダを --data で指定してください。",
    "There is no Takuroku store in {path}. Name the server's data folder with --data.",
)
_STORE_LOST = Text(
    "卓録のデータ {file} がないか、空になっています。何も変更していません。元に戻すか、takuroku restore で"
    "バックアップから復元してください（自動バックアップは {backups} にあります）。"
    "卓が PostgreSQL にあるなら --database を、新しく始めるなら --data で別のフォルダを指定してください。",
    "The store {file} is missing or empty, and nothing was changed. Put it back, or bring a backup back with "
    "`takuroku restore` (the server keeps its own in {backups}). "
    "If the tables are in PostgreSQL, give --database. To start afresh, name another folder with --data.",
)
_MOVED = Text(
    "{path} の卓は PostgreSQL に移行済みで、ここにあるのは古いコピーです。起動には --database を、保存には pg_dump を"
    "使ってください。このコピーに戻るなら、{file} を削除してください。",
    "The tables of {path} were moved to PostgreSQL, and what is here is an old copy. Serve with --database, and back "
    "up with pg_dump. To go back to this copy instead, delete {file}.",
)
_SECRET_LOST = Text(
    "卓の署名に使ったシークレット {file} がありません。何も変更していません。"
    "バックアップのzipにある secret を戻すか、TAKUROKU_SECRET で渡してください。",
    "The secret that signs these tables, {file}, is missing, and nothing was changed. "
    "Put back the file `secret` from a backup's zip, or give it as TAKUROKU_SECRET.",
)
_OTHER_SECRET = Text(
    "{file} は、卓の署名に使ったシークレットと違います。バックアップのzipにある secret を戻してください。",
    "{file} is not the secret that signs these tables. Put back the file `secret` from a backup's zip.",
)
_EMPTY_KEY = Text(
    "鍵のファイル {path} が空です。バックアップから戻してください。",
    "The key file {path} is empty. Bring it back from a backup.",
)


class DataFolder:
    def __init__(self, path: Path | None = None) -> None:
        self.path = user_data_path("takuroku", appauthor=False) if path is None else path
        self.database = self.path / "takuroku.sqlite3"
        self.journal = self.path / "takuroku.sqlite3-wal"
        self.moved_file = self.path / "takuroku.sqlite3-moved"
        self.secret_file = self.path / "secret"
        self.host_key_file = self.path / "host-key"
        self.lock_file = self.path / "lock"
        self.backups = self.path / "backups"

    def create(self) -> None:
        """Make the folder if need be. A shared folder such as /tmp is left as it is; the files in it are private."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        mine = not hasattr(os, "getuid") or self.path.stat().st_uid == os.getuid()
        if mine and all(map(self.is_ours, self.path.iterdir())):
            self.path.chmod(0o700)

    def is_ours(self, file: Path) -> bool:
        """Whether a file in this folder is one that the server keeps there."""
        ours = (self.database, self.secret_file, self.host_key_file, self.lock_file, self.backups)
        helpers = (f"{self.database.name}-", f"{self.lock_file.name}-", _SERVED)
        return file.name in [one.name for one in ours] or file.name.startswith(helpers)

    def secret(self) -> str:
        """The secret that the signing key derives from. Made on first use."""
        return self._key(self.secret_file)

    def host_key(self) -> str:
        """The key that lets its holder create tables. Made on first use."""
        return self._key(self.host_key_file)

    def kept(self, file: Path) -> str | None:
        """The key in one of this folder's files, if it has been made."""
        return self._read_key(file) if file.exists() else None

    def record_of(self, url: str) -> Path:
        """An empty file, which says that a node with this folder has served that PostgreSQL database."""
        without_login = url.rpartition("@")[2]
        return self.path / f"{_SERVED}{sha256(without_login.encode()).hexdigest()[:16]}"

    def has_served(self, url: str) -> bool:
        with suppress(PermissionError):  # A node that is given its keys needs no folder of its own.
            return self.record_of(url).exists()
        return False

    def own_backups(self) -> list[Path]:
        """The server's automatic backups, oldest first."""
        return sorted(self.backups.glob("auto-????-??-??-??????-??????.zip"))

    def signing_secret(self, facts: Facts, given: str | None) -> str | None:
        """The secret that signs the store with these facts. None if it has none yet, or is kept elsewhere."""
        for secret in (given, self.kept(self.secret_file)):
            if secret and facts.key in (None, Signer(secret).key):
                return secret
        if facts.key is None or facts.secret_elsewhere:
            return None
        self.require_secret()
        raise Refusal("wrong_secret", _OTHER_SECRET.fill(file=self.secret_file))

    def has_store(self) -> bool:
        return self.database.is_file() and self.database.stat().st_size > 0

    def require_store(self) -> None:
        self.require_not_lost()
        if not self.has_store():
            raise Refusal("no_store", _NO_STORE.fill(path=self.path))

    def require_not_lost(self) -> None:
        """Refuse a folder that has been used, and has no store now."""
        traces = [self.secret_file, self.host_key_file, self.lock_file, *self.own_backups()]
        traces += self.path.glob(f"{self.database.name}-*")
        if any(trace.exists() for trace in traces) and not self.has_store():
            raise Refusal("no_store", _STORE_LOST.fill(file=self.database, backups=self.backups))

    def require_not_moved(self) -> None:
        if self.moved_file.exists():
            raise Refusal("store_moved", _MOVED.fill(path=self.path, file=self.moved_file))

    def require_secret(self) -> None:
        if not self.secret_file.exists():
            raise Refusal("no_secret", _SECRET_LOST.fill(file=self.secret_file))

    def _key(self, file: Path) -> str:
        if not file.exists():
            self._make_key(file)
        return self._read_key(file)

    def _read_key(self, file: Path) -> str:
        if key := file.read_text("utf-8-sig").strip():
            return key
        raise Refusal("empty_key", _EMPTY_KEY.fill(path=file))

    def _make_key(self, file: Path) -> None:
        """The key's file appears atomically, and workers that start together get the same key."""
        self.create()
        with FileLock(f"{self.lock_file}-keys", mode=0o600):
            if not file.exists():
                with NamedTemporaryFile("w", dir=self.path, prefix="lock-", encoding="utf-8", delete=False) as draft:
                    draft.write(secrets.token_hex(32) + "\n")
                    draft.flush()
                    os.fsync(draft.fileno())
                Path(draft.name).replace(file)

    def exclusive(self) -> AbstractContextManager[object]:
        """Lock the folder against any other server, for a `with` block. The lock also ends if its process dies."""
        self.create()
        try:
            return FileLock(self.lock_file, mode=0o600, thread_local=False).acquire(blocking=False)
        except Timeout:
            raise Refusal("data_folder_in_use", _IN_USE.fill(path=self.path)) from None


def is_servers_file(file: Path) -> bool:
    """Whether this path is one that a server uses in its data folder, which nothing else may write."""
    folder = DataFolder(file.parent)
    return folder.is_ours(file) and folder.has_store()
