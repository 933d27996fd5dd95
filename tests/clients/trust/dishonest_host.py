"""A server run by a GM who cheats. It holds every seed and the signing key, and writes its log as it pleases."""

import asyncio
import json
from contextlib import asynccontextmanager

import msgspec
from msgspec.structs import replace
from websockets.asyncio.server import serve

from takuroku import Client, Ticket
from takuroku.testing.table import AKI, BEN, GM, SIGNER, Table
from takuroku_events.fairness.dice import FairDice, commitment_to, new_secret
from takuroku_events.log.body import Commit, Share, Unlock
from takuroku_events.log.standing import Standing, make_intent
from takuroku_rules.core.context import Inputs
from takuroku_rules.table.chat.free_rolls import FreeTerms
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.decide import decide
from takuroku_rules.table.fairness import Locked, Pledged, Witnessing, with_draw

NOW = "2026-12-31T21:00:00.000Z"


class DishonestHost(Table):
    """Aki is an honest client. The GM's seat is the host's own, and Ben's is a friend's."""

    def __init__(self):
        self.standing = Standing()
        super().__init__()
        self.frames = asyncio.Queue()
        self.sent = 0

    def append(self, event, now=NOW):
        super().append(event, now)
        self.standing = self.standing.after(self.log[-1].entry, event)

    @asynccontextmanager
    async def with_honest_client(self, **options):
        async with serve(self._serve, "127.0.0.1", 0) as server:
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            async with Client(
                Ticket(url, self.id, AKI, "token"), after=0, on_alarm=lambda _: None, **options
            ) as client:
                await self.record_pledge()
                await client.witnessing()
                yield client

    async def _serve(self, socket):
        self.socket = socket
        after = self.sent = min(json.loads(await socket.recv())["after"], self.head)
        anchor = Standing()
        for stored, event in zip(self.log[:after], self.events, strict=False):
            anchor = anchor.after(stored.entry, event)
        await self.send(
            op="welcome",
            table=self.id,
            key=SIGNER.key,
            seat=AKI,
            role="player",
            head=self.head,
            anchor=anchor,
            game={"name": "plain"},
            view={},
            commitment="",
            online=[],
            spectators=0,
            read_only=False,
        )
        await self.publish()
        async for text in socket:
            if (frame := json.loads(text))["op"] == "ping":
                await self.send(op="pong")
            else:
                self.frames.put_nowait(frame)

    async def send(self, **frame):
        await self.socket.send(msgspec.json.encode(frame), text=True)

    async def publish(self, *, signed=True):
        entries, self.sent = [stored.entry for stored in self.log[self.sent :]], self.head
        await self.send(op="entries", entries=entries, lines=[])
        if signed:
            await self.send(op="checkpoint", checkpoint=SIGNER.checkpoint(self.id, self.head, self.standing.hash))

    async def next_frame(self, op):
        while (frame := await self.frames.get())["op"] != op:
            pass
        return frame

    async def record_pledge(self):
        self.append(Pledged(by=AKI, pledges=(Commit(AKI, (await self.next_frame("pledge"))["hash"]),)))
        await self.publish()

    def pledge_for_friend(self):
        share = new_secret()
        self.append(Pledged(by=BEN, pledges=(Commit(BEN, commitment_to(share)),)))
        return Share(BEN, share)

    def face(self, nonce, *shares):
        """What the host's next d6 would show."""
        return FairDice(self._seeds[GM], nonce, shares).roll(6)

    def nonce_for_a_six(self, *guessed_shares):
        return next(nonce for nonce in iter(new_secret, None) if self.face(nonce, *guessed_shares) == 6)

    def lock(self, text, nonce):
        self.intent = make_intent(msgspec.Raw(msgspec.json.encode(Say(text))), nonce, FreeTerms(text=text))
        self.append(Locked(lock=self.standing.lock_for(GM, self.intent)))

    async def ask_for_share(self, text, nonce):
        self.lock(text, nonce)
        await self.publish()
        answer = await self.next_frame("share")
        self.next_pledge = Commit(AKI, answer["pledge"])
        return Share(AKI, answer["share"])

    async def roll(self, text, nonce, *shares, seat=GM):
        dice = FairDice(self._seeds[seat], nonce, shares)
        events = decide(self.game, self.knowledge, seat, Say(text), Inputs(self.head + 1, NOW, dice))
        witnessing = None
        if lock := self.standing.lock:
            gave = {share.seat for share in shares}
            missed = tuple(witness.seat for witness in lock.witnesses if witness.seat not in gave)
            witnessing = Witnessing(
                self.intent, Unlock(self.standing.lock_seq, missed), (self.next_pledge,) * (AKI in gave)
            )
        for event in with_draw(events, dice.draw(), self._new_seed(seat), witnessing):
            self.append(event)
        await self.publish()
        return events[0].total

    def unwrite_lock(self):
        del self.log[-1], self.events[-1]
        last = self.log[-1].entry
        self.standing = replace(self.standing, seq=last.seq, hash=last.hash, lock=None, lock_seq=None)
        self.sent = self.head
