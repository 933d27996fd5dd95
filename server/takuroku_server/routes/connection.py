"""One websocket, from its hello to its close."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any

from takuroku_events.refusal import Refusal
from takuroku_events.store import StoreUnavailable
from takuroku_events.text import Text
from takuroku_projections.wire import frames
from takuroku_rules.core.command import Command
from takuroku_server.config.refusals import as_refusal, malformed, refusal
from takuroku_server.guards.client_json import id_in, read_as, read_frame, share_in
from takuroku_server.live.commands import Accepted, PendingCommand
from takuroku_server.live.outbox import Outbox
from takuroku_server.live.pledges import Offer
from takuroku_server.live.services import Services
from takuroku_server.live.witnesses import Witnesses
from takuroku_server.live.writes import Submission
from takuroku_server.node.access import SeatHolder
from takuroku_server.node.node import Node
from takuroku_server.routes import questions
from takuroku_server.transport.websocket import Websocket

_Answer = Callable[[Services, SeatHolder, str, Command], Awaitable[frames.Frame]]
_TYPING_SECONDS = 1
_FLOOD_PAUSE = 0.002
"""The pause after each refused frame. A flood is then read slowly, and waits in its sender's buffers."""
_CHARACTERS_PER_COMMAND = 4096
_FRAME_SECONDS = 0.0005
"""About the processor time of reading, committing and answering a frame. The rules' time is measured apart."""
_REFUSAL_SECONDS = 0.001
"""The extra time for a refusal, since a command is refused only after two reads of the store."""
_BAD_ID = Text(
    f"id は1〜{frames.MAX_ID}文字の文字列にしてください。", f"An id is a string of 1 to {frames.MAX_ID} characters."
)


class Connection:
    def __init__(self, node: Node, address: str, socket: Websocket) -> None:
        self._node, self._services, self._limits = node, node.services, node.services.limits
        self._address, self._socket = address, socket
        self._outbox = Outbox(node.services.batcher, socket, self._limits, self._count_refusal)
        self._typed_at = 0.0

    async def serve(self) -> None:
        node = self._node
        try:
            with node.sockets.one(), node.sockets_by_address.one(self._address):
                await self._converse()
        except Exception as problem:
            self._outbox.close(as_refusal(problem, "socket_failed"))
        finally:
            self._outbox.abandon()

    async def _converse(self) -> None:
        try:
            async with asyncio.timeout(self._limits.hello_seconds):
                message = await self._socket.receive()
        except TimeoutError:
            raise self._limits.exceeded("hello_seconds") from None
        if message["type"] != "websocket.receive":
            return
        fields = read_frame(message.get("text"), self._limits)
        if fields["op"] != "hello":
            raise refusal("hello_first")
        holder = await self._join(read_as(frames.Hello, fields))
        self._socket.take_at_once = partial(_take_awaited_share, holder.table.witnesses, holder.seat)
        try:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                await self._take(holder, message.get("text"))
        finally:
            self._socket.take_at_once = None
            holder.table.leave(holder.seat, self._outbox)

    async def _join(self, hello: frames.Hello) -> SeatHolder:
        node = self._node
        try:
            holder = await node.access.seat_holder(self._address, hello.token)
        except Refusal as reason:
            if reason.code == "bad_token":
                # A rollback may have taken this very seat away.
                await node.rollbacks.check(hello.receipt)
            raise
        table = holder.table
        if is_rolled_back := await node.rollbacks.check(hello.receipt):
            await table.refresh()
        if node.draining:
            raise refusal("shutting_down")
        table.join(holder.reader, self._outbox, hello)
        if not is_rolled_back and (hello.after or 0) > table.log.state.seq:
            table.suspect_rollback()
        return holder

    async def _take(self, holder: SeatHolder, text: str | None) -> None:
        id, bulk, rate = None, len(text or "") // _CHARACTERS_PER_COMMAND, self._services.rates.commands
        try:
            if bulk:
                rate.take(holder.name, bulk)
            fields = read_frame(text, self._limits)
            id = fields["id"] if isinstance(fields.get("id"), str) and len(fields["id"]) <= frames.MAX_ID else None
            # A page sends its withdrawal just before it closes, so that frame counts even on a closed socket.
            if self._take_witness_frame(holder, fields) or self._outbox.closed:
                return
            rate.take(holder.name)
            if fields["op"] == "command":
                await holder.table.commands.submit(self._pending(holder, id, fields, len(text or "")))
            else:
                await self._take_other(holder, fields)
        except Refusal as reason:
            self._refuse(id or id_in(text or ""), reason)
            await asyncio.sleep(_FLOOD_PAUSE * (1 + bulk))
        self._services.cpu.charge(holder.allowance, _FRAME_SECONDS * (1 + bulk))
        await self._services.cpu.throttle(holder.allowance)

    def _take_witness_frame(self, holder: SeatHolder, fields: dict[str, Any]) -> bool:
        """A requested share or a withdrawal skips the rate limit, or a busy table would lose its witnesses."""
        table = holder.table
        if fields["op"] == "share":
            return table.witnesses.take_share(holder.seat, read_as(frames.GiveShare, fields))
        secret = read_as(frames.Withdraw, fields).secret if fields["op"] == "withdraw" else None
        if secret is not None and table.witnesses.take_withdrawal(holder.seat, secret):
            table.commands.wake()
            return True
        return False

    def _pending(self, holder: SeatHolder, id: str | None, fields: dict[str, Any], size: int) -> PendingCommand:
        if not id:
            raise malformed(_BAD_ID)
        if self._node.draining:
            raise refusal("shutting_down")
        frame, vocabulary = frames.SendCommand.take_from(fields), holder.table.game.vocabulary
        submission = Submission(holder.seat, vocabulary.command(fields), id, frame.nonce, frame.commitment, size=size)
        return PendingCommand(submission, holder.confirm, partial(self._answer, id, monotonic()))

    async def _take_other(self, holder: SeatHolder, fields: dict[str, Any]) -> None:
        """An op that this release does not know is ignored."""
        match fields["op"]:
            case "pledge":
                await self._pledge(holder, read_as(frames.Pledge, fields))
            case "stand_by":
                await self._pledge(holder, read_as(frames.StandBy, fields))
            case "ping":
                self._outbox.put(frames.Pong())
            case "typing":
                self._typing(holder)
            case "forecast":
                self._ask(holder, read_as(frames.AskForecast, fields), questions.answer_forecast)
            case "preview":
                self._ask(holder, read_as(frames.AskPreview, fields), questions.answer_preview)

    async def _pledge(self, holder: SeatHolder, pledge: frames.Pledge) -> None:
        table = holder.table
        if table.record.read_only:
            raise refusal("read_only")
        if holder.reader.role == "spectator":
            raise refusal("not_a_witness")
        # A pledge waits in memory for a store that is down.
        with suppress(StoreUnavailable):
            await table.budget.admit_seat(holder.seat)
        offer = Offer(holder.seat, pledge.hash, pledge.withdrawal_hash)
        # The seat may have been dismissed during that wait.
        if self._outbox not in table.room.outboxes(holder.seat):
            return
        if isinstance(pledge, frames.StandBy):
            table.witnesses.pledges.stand_by(self._outbox, offer)
        else:
            table.witnesses.pledges.offer(offer)
        table.commands.wake()

    def _typing(self, holder: SeatHolder) -> None:
        if holder.seat and holder.reader.role != "spectator" and monotonic() > self._typed_at + _TYPING_SECONDS:
            self._typed_at = monotonic()
            holder.table.room.broadcast(frames.Typing(holder.seat), but=holder.seat)
            self._services.pubsub.typing(holder.table.id, holder.seat)

    def _ask(self, holder: SeatHolder, asked: frames.AskForecast, answer: _Answer) -> None:
        """Answer a question about a command. It writes nothing, so it runs outside the command loop."""

        async def reply() -> None:
            try:
                command = holder.table.game.vocabulary.command(asked.command)
                self._outbox.put(await answer(self._services, holder, asked.id, command))
            except Refusal as reason:
                self._outbox.put(frames.Refused.of(reason, id=asked.id))
            except Exception as problem:
                self._refuse(asked.id, as_refusal(problem, "question_failed", table=holder.table.id))

        self._services.rates.reads.take(holder.name)
        self._services.tasks.start(reply())

    def _answer(self, id: str, received_at: float, outcome: Accepted | Refusal) -> None:
        if isinstance(outcome, Refusal):
            self._refuse(id, outcome)
        else:
            self._outbox.put(frames.Ack(id, outcome.seq))
            self._services.metrics.commands.observe(monotonic() - received_at)

    def _refuse(self, id: str | None, reason: Refusal) -> None:
        self._outbox.put(frames.Refused.of(reason, id=id))
        self._services.cpu.charge(self._outbox.allowance, _REFUSAL_SECONDS)
        self._count_refusal(reason)

    def _count_refusal(self, reason: Refusal) -> None:
        self._services.metrics.refusals.labels(reason.code).inc()


def _take_awaited_share(witnesses: Witnesses, seat: str, text: str) -> bool:
    """Shares are most of the frames in play, and need no `await`. Any other frame is left for `Connection._take`."""
    share = share_in(text) if len(text) < _CHARACTERS_PER_COMMAND else None
    return share is not None and witnesses.take_share(seat, share)
