"""The built page. Each file is compressed once.

Scripts and styles are served under the build's version. So a browser may keep them for good, and a page that was opened
before an upgrade is never given a module that does not fit it.
"""

import gzip
from functools import cache
from hashlib import sha256

from msgspec import Struct
from starlette.responses import Response

from takuroku_server.config.page_build import PAGE_FOLDER, page_files, page_version
from takuroku_server.config.refusals import refusal
from takuroku_server.routes.api_request import ApiRequest, route
from takuroku_server.routes.compressed_json import accepts_gzip


class _File(Struct, frozen=True):
    content: bytes
    compressed: bytes
    media_type: str
    etag: str


async def page(request: ApiRequest) -> Response:
    return _respond(request, request.http.path_params.get("file", "index.html"), "no-cache")


async def versioned_file(request: ApiRequest) -> Response:
    if request.http.path_params["version"] != page_version():
        raise refusal("not_found")
    return _respond(request, request.http.path_params["file"], "max-age=31536000, immutable")


def _respond(request: ApiRequest, name: str, caching: str) -> Response:
    if name not in page_files():
        raise refusal("not_found")
    file, asked = _read(name), request.http.headers
    headers = {"etag": file.etag, "cache-control": caching, "vary": "accept-encoding"}
    if file.etag in asked.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if accepts_gzip(request):
        return Response(file.compressed, headers=headers | {"content-encoding": "gzip"}, media_type=file.media_type)
    return Response(file.content, headers=headers, media_type=file.media_type)


@cache
def _read(name: str) -> _File:
    content = (PAGE_FOLDER / name).read_bytes()
    if name == "index.html":
        content = content.replace(b"VERSION", page_version().encode())
    etag = f'W/"{sha256(content).hexdigest()[:20]}"'
    return _File(content, gzip.compress(content, 6), page_files()[name], etag)


ROUTES = [
    route("GET", "/", page),
    route("GET", "/{file}", page),
    route("GET", "/page/{version}/{file}", versioned_file),
]
