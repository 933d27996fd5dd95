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

    def create(self) -> None:
        """Make the folder if need be. A shared folder such as /tmp is left as it is; the files in it are private."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        ours = (self.database.name, self.secret_file.name, self.host_key_file.name, "lock")
        mine = not hasattr(os, "getuid") or self.path.stat().st_uid == os.getuid()
        if mine and all(file.name.startswith(ours) for file in self.path.iterdir()):
            self.path.chmod(0o700)

    def secret(self) -> str:
        """What the signing key derives from. Made on first use."""
        return self._key(self.secret_file)

    def host_key(self) -> str:
        """What it takes to create a table. Made on first use."""
        return self._key(self.host_key_file)

    def keep(self, file: Path, key: str) -> None:
        """Write a key's file whole or not at all. One that is there already stays."""
        self.create()
        with FileLock(self.path / "lock-keys", mode=0o600):
            if not file.exists():
                with NamedTemporaryFile("w", dir=self.path, prefix=file.name, encoding="utf-8", delete=False) as draft:
                    draft.write(key + "\n")
                    draft.flush()
                    os.fsync(draft.fileno())
                Path(draft.name).replace(file)

    def _key(self, file: Path) -> str:
        if not file.exists():
            self.keep(file, secrets.token_hex(32))
        if key := file.read_text("utf-8-sig").strip():
            return key
        raise Refusal("empty_key", _EMPTY_KEY.fill(path=file))

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Hold the folder against any other server. The system lets go of the lock when its process dies."""
        self.create()
        lock = FileLock(self.path / "lock", mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise Refusal("data_folder_in_use", _IN_USE.fill(path=self.path)) from None
        try:
            yield
        finally:
            lock.release()
