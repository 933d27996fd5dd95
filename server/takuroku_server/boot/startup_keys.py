"""The keys that a server starts with. It never makes a store or a secret in place of one that has gone missing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from takuroku_events.refusal import Refusal
from takuroku_events.store import StoreMissing, open_store
from takuroku_events.store.file_copy import read_facts
from takuroku_events.text import Text
from takuroku_server.config.data_folder import DataFolder
from takuroku_server.config.settings import derive

# Any seat can test guesses at the secret offline. Guesses at the host key go through the server, which limits them.
_LEAST_SECRET, _LEAST_HOST_KEY = 32, 16
_WEAK = Text(
    "{name} は簡単に推測されてしまいます。"
    "{least}文字以上のランダムな値を使ってください（openssl rand -hex 32 で作れます）。",
    "{name} is easy to guess. Use {least} or more random characters, such as `openssl rand -hex 32` prints.",
)
_EMPTIED = Text(
    "以前に使った PostgreSQL のデータベースが空になっています。何も変更していません。"
    "pg_restore でダンプから復元してください。新しく始めるなら、{record} を削除してください。",
    "This PostgreSQL database has been served before and is now empty, so nothing was changed. "
    "Bring a dump back with pg_restore. To start afresh instead, delete {record}.",
)


@contextmanager
def startup_keys(
    database: Path | str, folder: DataFolder, secret: str | None, host_key: str | None
) -> Iterator[tuple[str, str]]:
    """Yield the secret and the host key, with an embedded store locked. Given keys override the folder's."""
    if database == folder.database:
        folder.require_not_moved()
        folder.require_not_lost()
    elif isinstance(database, str) and secret and not host_key:
        # Nodes that share a secret then agree on the host key.
        host_key = derive(secret, "host key")
    kept_secret = secret or folder.kept(folder.secret_file)
    if _signing_key(database, folder) is None:
        for weakness in weaknesses(kept_secret, host_key or folder.kept(folder.host_key_file)):
            raise Refusal("weak_key", weakness)
    elif not secret:
        folder.require_secret()
    with ExitStack() as held:
        if isinstance(database, Path):
            held.enter_context(DataFolder(database.parent).exclusive())
            # Before the keys, since a folder with keys and no store counts as having lost it.
            open_store(database).close()
        keys = secret or folder.secret(), host_key or folder.host_key()
        if isinstance(database, str):
            with suppress(OSError):  # The folder may be read-only.
                folder.create()
                folder.record_of(database).touch(0o600)
        yield keys


def weaknesses(secret: str | None, host_key: str | None) -> list[Text]:
    keys = (("TAKUROKU_SECRET", secret, _LEAST_SECRET), ("TAKUROKU_HOST_KEY", host_key, _LEAST_HOST_KEY))
    return [
        _WEAK.fill(name=name, least=least)
        for name, key, least in keys
        if key and (len(key) < least or len(set(key)) < least // 4)
    ]


def _signing_key(database: Path | str, folder: DataFolder) -> str | None:
    if isinstance(database, Path):
        return read_facts(database).key
    try:
        with open_store(database, create=not folder.has_served(database)) as store:
            return store.key()
    except StoreMissing:
        raise Refusal("no_store", _EMPTIED.fill(record=folder.record_of(database))) from None
