"""One websocket, from its hello to its close (contract 2)."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from takuroku_events.refusal import Refusal
from takuroku_events.store import StoreUnavailable
from takuroku_events.text import Text
from takuroku_projections.views.preview import preview
from takuroku_projections.wire.frames import (
    MAX_ID,
    Ack,
    AskForecast,
    AskPreview,
    Forecasts,
    Frame,
    GiveShare,
    Hello,
    Pledge,
    Pong,
    Previewed,
    Refused,
    SendCommand,
    StandBy,
    Typing,
    Withdraw,
)
from takuroku_rules.core.command import Command
from takuroku_rules.core.context import Inputs
from takuroku_server.config.refusals import malformed, refusal
from takuroku_server.guards.client_json import id_in, read_as, read_object
from takuroku_server.live.changes import Submission, now
from takuroku_server.live.commands import Accepted
from takuroku_server.live.outbox import Outbox
from takuroku_server.live.pledges import Offer
from takuroku_server.node.access import Seated
from takuroku_server.node.node import Node
from takuroku_server.routes.forecasts import forecasts
from takuroku_server.transport.websocket import Websocket

logger = logging.getLogger(__name__)
_Answer = Callable[[Seated, str, Command], Awaitable[Frame]]
_TYPING_SECONDS = 1
_FLOOD_PAUSE = 0.002
"""After each refused frame. A flood is then read slowly, and waits in its own sender's buffers."""
_CHARACTERS_PER_COMMAND = 4096
_FRAME_SECONDS = 0.0005
"""About the processor time of reading, committing and answering a frame. The rules' time is measured apart."""
_REFUSAL_SECONDS = 0.001
"""On top of that, since a command is refused only after two looks in the store."""
_NOT_TEXT = Text("テキストフレームではありません。", "It is not a text frame.")
_NO_OP = Text("op がありません。", "It has no op.")
_BAD_ID = Text(f"id は1〜{MAX_ID}文字の文字列にしてください。", f"An id is a string of 1 to {MAX_ID} characters.")


class Connection:
    def __init__(self, node: Node, address: str, socket: Websocket) -> None:
        self._node, self._services, self._limits = node, node.services, node.services.limits
        self._address, self._receive = address, socket.receive
        self._outbox = Outbox(node.services.post, socket, self._limits, self._closing)
        self._typed_at = 0.0

    async def serve(self) -> None:
        """The socket has been accepted."""
        node = self._node
        try:
            with node.sockets.one(), node.sockets_by_address.one(self._address):
                await self._converse()
        except Refusal as reason:
            self._outbox.close(reason)
        except Exception:
            logger.exception("socket_failed")
            self._outbox.close(refusal("server_fault"))
        finally:
            self._outbox.abandon()

    async def _converse(self) -> None:
        try:
            async with asyncio.timeout(self._limits.hello_seconds):
                message = await self._receive()
        except TimeoutError:
            raise self._limits.passed("hello_seconds") from None
        if message["type"] != "websocket.receive":
            return
        hello = self._read_hello(message.get("text"))
        seated = await self._join(hello)
        try:
            while (message := await self._receive())["type"] == "websocket.receive":
                await self._take(seated, message.get("text"))
        finally:
            seated.table.leave(seated.seat, self._outbox)

    async def _join(self, hello: Hello) -> Seated:
        node = self._node
        try:
            seated = await node.access.seated(self._address, hello.token)
        except Refusal as reason:
            if reason.code == "bad_token":
                # A rollback may have taken this very seat away.
                await node.rollbacks.check(hello.receipt)
            raise
        table = seated.table
        if is_rolled_back := await node.rollbacks.check(hello.receipt):
            await table.refresh()
        if node.draining:
            raise refusal("shutting_down")
        table.join(seated.reader, self._outbox, hello.after)
        if not is_rolled_back and (hello.after or 0) > table.log.moment.seq:
            table.suspect_rollback()
        return seated

    def _read_hello(self, text: str | None) -> Hello:
        fields = self._read(text)
        if fields["op"] != "hello":
            raise refusal("hello_first")
        return read_as(Hello, fields)

    def _read(self, text: str | None) -> dict[str, Any]:
        if text is None:
            raise malformed(_NOT_TEXT)
        if len(text) * 4 > self._limits.frame_bytes and len(text.encode()) > self._limits.frame_bytes:
            raise self._limits.passed("frame_bytes")
        fields = read_object(text, self._limits)
        if not isinstance(fields.get("op"), str):
            raise malformed(_NO_OP)
        return fields

    async def _take(self, seated: Seated, text: str | None) -> None:
        id, bulk, rate = None, len(text or "") // _CHARACTERS_PER_COMMAND, self._services.rates.commands
        try:
            if bulk:
                rate.take(seated.name, bulk)
            fields = self._read(text)
            id = fields["id"] if isinstance(fields.get("id"), str) and len(fields["id"]) <= MAX_ID else None
            # A page that closes hangs up right after its withdrawal, so that is taken even then.
            if self._take_owed(seated, fields) or self._outbox.closed:
                return
            rate.take(seated.name)
            if fields["op"] == "command":
                await seated.table.commands.submit(
                    self._submission(seated, id, fields, len(text or "")), _Awaiting(self, seated, monotonic())
                )
            else:
                await self._take_other(seated, fields)
        except Refusal as reason:
            self.refuse(id or id_in(text or ""), reason)
            await asyncio.sleep(_FLOOD_PAUSE * (1 + bulk))
        self._services.pace.charge(seated.allowance, _FRAME_SECONDS * (1 + bulk))
        await self._services.pace.rest(seated.allowance)

    def _take_owed(self, seated: Seated, fields: dict[str, Any]) -> bool:
        """A share that was asked for is free, and so is a withdrawal, or a busy table would lose its witnesses."""
        table = seated.table
        if fields["op"] == "share":
            return table.witnesses.take_share(seated.seat, read_as(GiveShare, fields))
        if fields["op"] == "withdraw" and table.witnesses.take_withdrawal(
            seated.seat, read_as(Withdraw, fields).secret
        ):
            table.commands.wake()
            return True
        return False

    def _submission(self, seated: Seated, id: str | None, fields: dict[str, Any], size: int) -> Submission:
        if not id:
            raise malformed(_BAD_ID)
        if self._node.draining:
            raise refusal("shutting_down")
        frame, vocabulary = SendCommand.take_from(fields), seated.table.game.vocabulary
        return Submission(seated.seat, vocabulary.command(fields), id, frame.nonce, frame.commitment, size=size)

    async def _take_other(self, seated: Seated, fields: dict[str, Any]) -> None:
        """An op that this release does not know is ignored."""
        match fields["op"]:
            case "pledge":
                await self._pledge(seated, read_as(Pledge, fields))
            case "stand_by":
                await self._pledge(seated, read_as(StandBy, fields))
            case "ping":
                self._outbox.put(Pong())
            case "typing":
                self._typing(seated)
            case "forecast":
                self._ask(seated, read_as(AskForecast, fields), self._forecast)
            case "preview":
                self._ask(seated, read_as(AskPreview, fields), self._preview)

    async def _pledge(self, seated: Seated, pledge: Pledge) -> None:
        table = seated.table
        if table.record.read_only:
            raise refusal("read_only")
        if seated.reader.role == "spectator":
            raise refusal("not_a_witness")
        # A pledge waits in memory for a store that is down.
        with suppress(StoreUnavailable):
            await table.budget.admit_seat(seated.seat)
        offer = Offer(seated.seat, pledge.hash, pledge.withdrawal_hash)
        # The seat may have been dismissed during that wait.
        if self._outbox not in table.room.outboxes(seated.seat):
            return
        if isinstance(pledge, StandBy):
            table.witnesses.pledges.stand_by(self._outbox, offer)
        else:
            table.witnesses.pledges.offer(offer)
        table.commands.wake()

    def _typing(self, seated: Seated) -> None:
        if seated.seat and seated.reader.role != "spectator" and monotonic() > self._typed_at + _TYPING_SECONDS:
            self._typed_at = monotonic()
            seated.table.room.tell(Typing(seated.seat), but=seated.seat)
            self._services.news.typing(seated.table.id, seated.seat)

    def _ask(self, seated: Seated, asked: AskForecast, answer: _Answer) -> None:
        """A question about a command. It writes nothing, so it waits for no other command and holds up none."""

        async def reply() -> None:
            try:
                self._outbox.put(await answer(seated, asked.id, seated.table.game.vocabulary.command(asked.command)))
            except Refusal as reason:
                self._outbox.put(Refused.of(reason, id=asked.id))
            except Exception:
                logger.exception("question_failed", extra={"table": seated.table.id})
                self.refuse(asked.id, refusal("server_fault"))

        self._services.rates.reads.take(seated.name)
        self._services.tasks.start(reply())

    async def _forecast(self, seated: Seated, id: str, command: Command) -> Frame:
        table = seated.table
        job = partial(forecasts, table.game.name, table.log.moment.knowledge, seated.seat, command)
        return Forecasts(id, await self._services.jobs.compute(seated.allowance, job))

    async def _preview(self, seated: Seated, id: str, command: Command) -> Frame:
        log, pace = seated.table.log, self._services.pace
        await pace.rest(seated.allowance)
        moment = log.moment
        cited = await log.cited(command, seated.seat)
        inputs = Inputs(moment.seq + 1, now(), cited=cited)
        found = pace.run(seated.allowance, preview, log.game, moment.knowledge, seated.seat, command, inputs)
        return Previewed(id, **asdict(found))

    def acknowledge(self, id: str, seq: int, seconds: float) -> None:
        self._outbox.put(Ack(id, seq))
        self._services.metrics.commands.observe(seconds)

    def refuse(self, id: str | None, reason: Refusal) -> None:
        self._outbox.put(Refused.of(reason, id=id))
        self._services.pace.charge(self._outbox.allowance, _REFUSAL_SECONDS)
        self._services.metrics.refusals.labels(reason.code).inc()

    def _closing(self, reason: Refusal) -> None:
        self._services.metrics.refusals.labels(reason.code).inc()


class _Awaiting(Struct, frozen=True, gc=False):
    """A socket as the sender of one command."""

    connection: Connection
    seated: Seated
    since: float

    def confirm(self) -> None:
        self.seated.confirm()

    def answer(self, submission: Submission, outcome: Accepted | Refusal) -> None:
        if isinstance(outcome, Refusal):
            self.connection.refuse(submission.id, outcome)
        else:
            self.connection.acknowledge(submission.id or "", outcome.seq, monotonic() - self.since)
