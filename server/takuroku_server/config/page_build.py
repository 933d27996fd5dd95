"""Where the built page is, and which build it is."""

from functools import cache
from hashlib import sha256
from pathlib import Path

PAGE_FOLDER = Path(__file__).parent.parent / "page"


@cache
def page_version() -> str:
    return sha256(b"".join(path.read_bytes() for path in sorted(PAGE_FOLDER.glob("[!.]*.*")))).hexdigest()[:12]
