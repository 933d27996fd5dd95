"""An index of the entries that name a tab, so that a quiet tab's latest lines are found at once in a long log."""

from alembic import op

from takuroku_events.store.tabs import TAB_OF_BODY

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    connection = op.get_bind()
    tab = f"({TAB_OF_BODY[connection.dialect.name]})"
    connection.exec_driver_sql(f"CREATE INDEX entries_by_tab ON entries (table_id, {tab}, seq) WHERE {tab} IS NOT NULL")
