import re
from io import BytesIO
from pathlib import Path

from takuroku_projections.verification import verify_archive
from tests.events.store.writers import direct

FIRST_RELEASE = Path(__file__).parents[3] / "old_data/0.1.0/store.zip"
MANUAL = (Path(__file__).parents[4] / "docs/backup.md").read_text("utf-8")


def example(beginning):
    """The manual's own command line that begins so."""
    return re.search(rf"^{beginning}\b.*", MANUAL, re.MULTILINE)[0]


async def verified(server, seat):
    report = verify_archive(BytesIO(await server.archive(seat)))
    assert report.ok, report.findings
    return report


def damage(server, *statements):
    with direct(server.folder.database) as connection:
        connection.exec_driver_sql("DROP TRIGGER entries_only_erased")
        connection.exec_driver_sql("DROP TRIGGER entries_go_with_their_table")
        for statement in statements:
            connection.exec_driver_sql(statement)


def tokens_in(output):
    return re.findall(r"/#seat=(\w+)", output)
