"""One stay at a table, from a link to `/quit`."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console

from takuroku.client import Client
from takuroku.lobby import Link, Lobby, Ticket
from takuroku.terminal.seat import Seat
from takuroku_events.checkpoint import read_receipt
from takuroku_events.text import Language, Text

Ask = Callable[[str], Awaitable[str]]


async def visit(link: Link, name: str | None, language: Language, folder: Path) -> bool:
    """Whether all that the server sent was sound. Seats and receipts are kept in `folder`."""
    ask: Ask = PromptSession[str]().prompt_async if sys.stdin.isatty() else _read_line
    ticket = await _ticket(link, name, language, ask, folder)
    kept = folder / f"{_file_name(ticket.url + ticket.table)}.receipt.json"
    receipt = read_receipt(kept.read_bytes()) if kept.exists() else None
    with patch_stdout(raw=True) if sys.stdin.isatty() else nullcontext():
        seat = Seat(console := Console(highlight=False), language, ask)
        seat.client = client = Client(ticket, receipt=receipt, on_line=seat.show_line, on_alarm=seat.show_alarm)
        try:
            async with client:
                seat.show_help()
                await _converse(seat, ask)
        finally:
            if client.receipt:
                kept.write_bytes(msgspec.json.encode(client.receipt))
                console.print(
                    Text("レシート：{path}", "Receipt: {path}").fill(path=kept)[language], markup=False, soft_wrap=True
                )
    return not any(alarm.fault for alarm in client.alarms)


async def _converse(seat: Seat, ask: Ask) -> None:
    async def take_input() -> None:
        with suppress(EOFError, KeyboardInterrupt):
            while (typed := await ask("> ")).strip() != "/quit":
                await seat.obey(typed)

    done, waiting = await asyncio.wait(
        map(asyncio.create_task, (take_input(), seat.announce_turns())), return_when=asyncio.FIRST_COMPLETED
    )
    for task in waiting:
        task.cancel()
    for task in done:
        task.result()


async def _ticket(link: Link, name: str | None, language: Language, ask: Ask, folder: Path) -> Ticket:
    """Following the same invite again, under the same name, comes back to the same seat."""
    lobby = Lobby(link.url)
    if link.token:
        return await lobby.ticket(link.token)
    name = name or (await ask(Text("あなたの名前：", "Your name: ")[language])).strip()
    kept = folder / f"{_file_name(f'{link.url} {link.invite} {name}')}.seat"
    if kept.exists():
        return await lobby.ticket(kept.read_text("ascii"))
    ticket = await lobby.join(link.invite or "", name)
    kept.touch(mode=0o600)
    kept.write_text(ticket.token, "ascii")
    return ticket


async def _read_line(prompt: str) -> str:
    """For input from a pipe."""
    line = await asyncio.to_thread(sys.stdin.readline)
    if not line:
        raise EOFError
    return line.rstrip("\r\n")


def _file_name(key: str) -> str:
    return sha256(key.encode()).hexdigest()[:16]
