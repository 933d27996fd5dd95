"""The HTTP client: creating and joining tables, saving archives, and any other route."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

import httpx
import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from takuroku.saving import saving
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.wire.frames import Problem
from takuroku_projections.wire.lobby import CreateTable, JoinTable, NewSeat, SeatInfo

TIMEOUT_SECONDS = 30
FILE_SECONDS = 900
"""Nothing arrives while the server writes or reads a file, which it may do for this long."""
_PIECE_BYTES = 2**16


class Ticket(Struct, frozen=True):
    """The credentials of a seat. Anyone who holds the `token` can act as that seat."""

    url: str
    table: str
    seat: str
    token: str
    invites: dict[str, str] = {}
    """For the GM who made the table: `player` and `spectator`."""

    @property
    def link(self) -> str:
        return f"{self.url}/#seat={self.token}"


class Link(Struct, frozen=True):
    url: str
    invite: str | None = None
    token: str | None = None

    @classmethod
    def read(cls, link: str) -> Self:
        try:
            parts = urlsplit(link.strip())
        except ValueError:
            parts = urlsplit("")
        secrets = {key: values[0] for key, values in parse_qs(parts.fragment).items() if values[0].isascii()}
        if parts.scheme not in ("http", "https") or not secrets.keys() & {"invite", "seat"}:
            problem = Text(
                "招待リンクか席のリンクを、# 以降も含めて指定してください。",
                "Give an invite link or a seat's link, with the part after the #.",
            )
            raise Refusal("bad_link", problem)
        url = f"{parts.scheme}://{parts.netloc}{parts.path}".rstrip("/")
        return cls(url, secrets.get("invite"), secrets.get("seat"))


def is_local(url: str) -> bool:
    """A proxy from the environment could not reach a server on this machine."""
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")


def tls_for(url: str) -> ssl.SSLContext | None:
    """Requests and sockets trust the same authorities: Mozilla's list, or those in SSL_CERT_FILE."""
    return httpx.create_ssl_context() if urlsplit(url).scheme == "https" else None


def unreachable(url: str, cause: Exception) -> Refusal:
    problem = Text("{url} に接続できません（{cause}）。", "Cannot reach {url} ({cause}).")
    return Refusal("unreachable", problem.fill(url=url, cause=str(cause) or type(cause).__name__), retry=True)


def encoded(value: object) -> bytes:
    """Encode as JSON. Text that is not valid Unicode gets the refusal that a server would give it."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        problem = Text(
            "壊れた文字（対になっていないサロゲート）が含まれています。",
            "The text holds a broken character (half of a surrogate pair).",
        )
        raise Refusal("malformed", problem) from None


class Lobby:
    """Every method raises `Refusal` if the server says no or cannot be reached."""

    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")

    async def create_table(
        self, host_key: str, *, title: str, game: str, name: str, system: str | None = None
    ) -> Ticket:
        return self._ticket(await self.ask("POST", "/api/tables", host_key, CreateTable(title, game, name, system)))

    async def join(self, invite: str, name: str) -> Ticket:
        """Each call takes a new seat."""
        return self._ticket(await self.ask("POST", "/api/seats", None, JoinTable(invite, name)))

    async def ticket(self, token: str) -> Ticket:
        held = msgspec.convert(await self.ask("GET", "/api/seat", token), SeatInfo)
        return Ticket(self.url, held.table, held.seat, token)

    async def save_archive(self, ticket: Ticket, path: Path) -> None:
        """Refuses to replace a backup, a receipt, or an archive that holds more of this table."""
        async with self._response("GET", f"/api/tables/{ticket.table}/archive", ticket.token, slow=True) as response:
            with saving(path, over_other_tables=True) as draft, draft.open("wb") as file:
                async for chunk in response.aiter_bytes():
                    file.write(chunk)

    async def upload_picture(self, ticket: Ticket, file: bytes) -> str:
        """Returns the id to give as a command's `picture`."""
        return str((await self.ask("POST", f"/api/tables/{ticket.table}/pictures", ticket.token, file))["picture"])

    async def picture(self, ticket: Ticket, picture: str) -> bytes:
        """The full size, as WebP."""
        async with self._response("GET", f"/api/tables/{ticket.table}/pictures/{picture}", ticket.token) as response:
            return await response.aread()

    async def ask(self, method: str, path: str, credential: str | None, body: object = None) -> Any:
        """Any JSON route of docs/protocol.md."""
        async with self._response(method, path, credential, body, slow=isinstance(body, bytes)) as response:
            content = await response.aread()
        return msgspec.json.decode(content) if content else None

    def _ticket(self, answer: object) -> Ticket:
        new = msgspec.convert(answer, NewSeat)
        return Ticket(self.url, new.table, new.seat, new.token, asdict(new.invites) if new.invites else {})

    @asynccontextmanager
    async def _response(
        self, method: str, path: str, credential: str | None, body: object = None, *, slow: bool = False
    ) -> AsyncIterator[httpx.Response]:
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        headers["Content-Type"] = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        content = b"" if body is None else body if isinstance(body, bytes) else encoded(body)
        headers["Content-Length"] = str(len(content))
        timeout = httpx.Timeout(FILE_SECONDS if slow else TIMEOUT_SECONDS, connect=TIMEOUT_SECONDS)
        try:
            # Loading the authorities takes longer than most requests, so plain HTTP gets a context that has none.
            tls = tls_for(self.url) or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            async with (
                httpx.AsyncClient(timeout=timeout, trust_env=not is_local(self.url), verify=tls) as http,
                http.stream(method, self.url + path, headers=headers, content=_in_pieces(content)) as response,
            ):
                if not response.is_success:
                    raise _refusal(response.status_code, await response.aread())
                yield response
        except (httpx.HTTPError, httpx.InvalidURL) as cause:
            raise unreachable(self.url, cause) from cause


async def _in_pieces(content: bytes) -> AsyncIterator[bytes]:
    """httpx's time limit is for one write, so a file that is written whole could run out of it on a slow link."""
    for start in range(0, len(content), _PIECE_BYTES):
        yield content[start : start + _PIECE_BYTES]


def _refusal(status: int, content: bytes) -> Refusal:
    try:
        return msgspec.json.decode(content, type=Problem).refusal()
    except msgspec.DecodeError:
        problem = Text(
            "卓録ではない応答がありました（HTTP {status}）。", "The answer was not Takuroku's (HTTP {status})."
        )
        return Refusal("not_takuroku", problem.fill(status=status), retry=status >= httpx.codes.INTERNAL_SERVER_ERROR)
