"""Large answers, compressed. A job compresses its own, so that the work counts against its table's share.

An answer may hold secrets beside other people's text. That is safe because its token goes in a header, so no other site
can have a browser ask for it again and again.
"""

import gzip
import re
from typing import Self

from msgspec import Struct
from starlette.responses import Response

from takuroku_server.routes.api_request import ApiRequest

GZIPPED = {"content-encoding": "gzip"}
_LARGE_BYTES = 1_400
_GZIP = re.compile(r"gzip(?!\s*;\s*q=0(?!\.0*[1-9]))", re.IGNORECASE)
"""Unless it comes with `q=0`, which refuses it."""


def accepts_gzip(request: ApiRequest) -> bool:
    """A range of a compressed file could not be inflated."""
    headers = request.http.headers
    return "range" not in headers and bool(_GZIP.search(headers.get("accept-encoding", "")))


class CompressedJson(Struct, frozen=True):
    content: bytes
    headers: dict[str, str] = {}

    @classmethod
    def of(cls, json: bytes, *, may_compress: bool) -> Self:
        if may_compress and len(json) > _LARGE_BYTES:
            return cls(gzip.compress(json, 4), GZIPPED)
        return cls(json)

    def response(self) -> Response:
        return Response(self.content, headers=self.headers, media_type="application/json")
