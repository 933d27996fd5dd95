import re
from io import BytesIO
from pathlib import Path

from takuroku_projections.verification import verify_archive

MANUAL = (Path(__file__).parents[3] / "docs/backup.md").read_text("utf-8")


def example(beginning):
    """The manual's own command line that begins so."""
    return re.search(rf"^{beginning}\b.*", MANUAL, re.MULTILINE)[0]


async def verified(server, seat):
    report = verify_archive(BytesIO(await server.archive(seat)))
    assert report.ok, report.findings
    return report


def tokens_in(output):
    return re.findall(r"/#seat=(\w+)", output)
