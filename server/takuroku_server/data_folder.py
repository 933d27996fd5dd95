"""The folder that holds a server's embedded store and its keys, readable by its user alone."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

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
_EMPTY_KEY = Text(
    "鍵のファイル {path} が空です。バックアップから戻してください。",
    "The key file {path} is empty. Bring it back from a backup.",
)


class DataFolder:
    def __init__(self, path: Path | None = None) -> None:
        self.path = user_data_path("takuroku", appauthor=False) if path is None else path
        self.database = self.path / "takuroku.sqlite3"
        self.secret_file = self.path / "secret"
        self.host_key_file = self.path / "host-key"
        self.lock_file = self.path / "lock"

    def create(self) -> None:
        """Make the folder if need be. A shared folder such as /tmp is left as it is; the files in it are private."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        ours = (self.database.name, self.secret_file.name, self.host_key_file.name, self.lock_file.name)
        mine = not hasattr(os, "getuid") or self.path.stat().st_uid == os.getuid()
        if mine and all(file.name.startswith(ours) for file in self.path.iterdir()):
            self.path.chmod(0o700)

    def secret(self) -> str:
        """What the signing key derives from. Made on first use."""
        return self._key(self.secret_file)

    def host_key(self) -> str:
        """What it takes to create a table. Made on first use."""
        return self._key(self.host_key_file)

    def kept(self, file: Path) -> str | None:
        """The key in one of this folder's files, if it has been made."""
        return file.read_text("utf-8-sig").strip() if file.exists() else None

    def require_store(self) -> None:
        if not self.database.is_file():
            raise Refusal("no_store", _NO_STORE.fill(path=self.path))

    def _key(self, file: Path) -> str:
        if not file.exists():
            self._make_key(file)
        if key := self.kept(file):
            return key
        raise Refusal("empty_key", _EMPTY_KEY.fill(path=file))

    def _make_key(self, file: Path) -> None:
        """The file appears whole, and workers that start together get the same key."""
        self.create()
        with FileLock(f"{self.lock_file}-keys", mode=0o600):
            if not file.exists():
                with NamedTemporaryFile("w", dir=self.path, prefix=file.name, encoding="utf-8", delete=False) as draft:
                    draft.write(secrets.token_hex(32) + "\n")
                    draft.flush()
                    os.fsync(draft.fileno())
                Path(draft.name).replace(file)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Hold the folder against any other server. The system lets go of the lock when its process dies."""
        self.create()
        lock = FileLock(self.lock_file, mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Refusal("data_folder_in_use", _IN_USE.fill(path=self.path)) from None
        try:
            yield
        finally:
            lock.release()
