"""Where the built page is, what it is made of, and which build it is."""

from functools import cache
from hashlib import sha256
from pathlib import Path

PAGE_FOLDER = Path(__file__).parent.parent / "page"
# Not `mimetypes`: on Windows it believes the registry, which often calls a script plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".txt": "text/plain",
    ".webmanifest": "application/manifest+json",
}


@cache
def page_files() -> dict[str, str]:
    """The media type of each file, by its name."""
    paths = sorted(PAGE_FOLDER.glob("[!.]*"))
    return {path.name: _MEDIA_TYPES[path.suffix] for path in paths if path.suffix in _MEDIA_TYPES}


@cache
def page_version() -> str:
    return sha256(b"".join((PAGE_FOLDER / name).read_bytes() for name in page_files())).hexdigest()[:12]
