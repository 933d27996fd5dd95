"""Brings a store's schema up to this release's, with Alembic."""

from pathlib import Path
from threading import Lock

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from takuroku_events.refusal import Refusal
from takuroku_events.store.errors import StoreMissing
from takuroku_events.text import Text

_NEWER = Text(
    "このデータは新しいバージョンの卓録で作られています（スキーマ {found}）。"
    "卓録を更新してください。データは変更していません。",
    "This store was made by a newer release of Takuroku (schema {found}). Upgrade Takuroku. Nothing was changed.",
)
# Alembic keeps the running migration in module globals.
_one_at_a_time = Lock()


def migrate(connection: Connection, name: object, *, create: bool) -> bool:
    """Return whether the store is new. The caller holds a transaction that keeps other nodes out."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    found = MigrationContext.configure(connection).get_current_revision()
    if found is None and not create:
        raise StoreMissing(name)
    if found is not None and found not in known:
        raise Refusal("store_too_new", _NEWER.fill(found=found))
    if found != known[0]:
        with _one_at_a_time:
            command.upgrade(config, "head")
    return found is None
