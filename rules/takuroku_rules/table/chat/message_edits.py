"""Coming back to an earlier line: amending, retracting, revealing or erasing it."""

from collections import Counter
from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.log.audience import GM_ONLY, Audience
from takuroku_events.log.body import Reveal, decode_body
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.command import EVERY_SEAT, GM, PLAYERS, Command, Roles
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import Event, Events, Recorded
from takuroku_rules.core.state import State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Change, Line
from takuroku_rules.notation import is_meant_secret
from takuroku_rules.table.chat.free_rolls import FreeRolled
from takuroku_rules.table.chat.say import Said, Talk
from takuroku_rules.table.chat.whispers import read_whisper
from takuroku_rules.table.fairness import RollFailed
from takuroku_rules.values.limits import MAX_AMENDMENTS, Message, Seq, require_room

_RETRACTED = Text("その発言は取り消されています。", "That message is retracted.")
_STILL_SEALED = Text(
    "公開の時点で、{name}のこのセッションのロールのうち{count}件が未公開",
    "{name}'s rolls in this session still sealed when this was revealed: {count}",
)


class MessageAmended(Talk, frozen=True, kw_only=True, tag="table.message_amended"):
    """From version 2 it repeats who spoke and where, so that it can be shown without the words that it replaces."""

    thread: int
    replaces: tuple[int, ...] = ()
    """The public entries that hold the message's earlier words. A copy for publishing leaves those sealed."""

    def line(self, view: Viewpoint) -> Line:
        return replace(super().line(view), changes=(Change(self.thread, "amended"),))


class MessageRetracted(Event, frozen=True, kw_only=True, tag="table.message_retracted"):
    """Hides the message from the page. It stays in the log."""

    is_talk: ClassVar[bool] = True

    thread: int
    replaces: tuple[int, ...] = ()
    """As in an amendment."""

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が発言を取り消しました。", "{name} retracts a message.").fill(name=view.seat_name(self.by))
        return Line(kind="table", text=text, tab=_tab_for(self.to), changes=(Change(self.thread, "retracted"),))


class MessageErased(Event, frozen=True, kw_only=True, tag="table.message_erased"):
    """Carries `erase`. From version 2 it has the readers of the message."""

    thread: int
    author: str | None = None
    """Of a public message. A replay can no longer read that they spoke, and must reach the same state."""

    def evolve(self, state: State) -> State:
        return state.with_attendance(state.session_at(self.thread), self.author)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が発言を完全に消去しました。", "{name} erases a message for good.").fill(
            name=view.seat_name(self.by)
        )
        changes = tuple(Change(seq, "erased") for seq in self.erase)
        return Line(kind="table", text=text, tab=_tab_for(self.to), changes=changes)


class Revealed(Event, frozen=True, kw_only=True, tag="table.revealed"):
    is_talk: ClassVar[bool] = True

    reveal: Reveal
    still_sealed: int | None = None
    """For a roll: how many more its seat made in that session that stay sealed. It may be the best of them."""

    def evolve(self, state: State) -> State:
        if (revealed := decode_body(self.reveal.body)).draw:
            state = state.with_sealed_rolls(revealed.by, self.reveal.seq, -1)
        session = state.session_at(self.reveal.seq)
        if session is None or self.reveal.seq not in session.secret_rolls:
            return state
        still_secret = tuple(seq for seq in session.secret_rolls if seq != self.reveal.seq)
        return state.with_session(replace(session, secret_rolls=still_secret))

    def line(self, view: Viewpoint) -> Line | None:
        revealed = view.game.vocabulary.event(self.reveal.body)
        line = revealed.line(view)
        if line is None:
            return None
        # Version 1 revealed a message and then each amendment, in entries that begin no command.
        changes = (Change(revealed.thread or self.reveal.seq, "revealed"),) if self.command else line.changes
        note = None
        if self.still_sealed is not None:
            note = _STILL_SEALED.fill(name=view.seat_name(revealed.by), count=self.still_sealed)
        tab = "main" if line.tab == "gm" else line.tab
        return replace(line, tab=tab, changes=changes or (Change(self.reveal.seq, "revealed"),), note=note)


class AboutEntry(Command, frozen=True):
    seq: Seq

    def cites(self, state: State) -> tuple[int, ...]:
        return (self.seq,)


class AboutMessage(AboutEntry, frozen=True):
    roles: ClassVar[Roles] = EVERY_SEAT

    def message(self, context: Context, *, gm_too: bool) -> tuple[Recorded, Said]:
        recorded, event = context.cited(self.seq)
        if not isinstance(event, Said):
            problem = Text(
                "変更できるのは発言だけです。ロールや判定の記録は変えられません。",
                "Only a message can be changed. Rolls, points and rulings stay as they were made.",
            )
            raise Refusal("not_a_message", problem)
        if event.by != context.reader.seat and not (gm_too and context.is_gm):
            raise Refusal("not_yours", Text("あなたの発言ではありません。", "That is not your message."))
        return recorded, event

    def standing(self, context: Context, *, gm_too: bool) -> tuple[Said, Audience | None, tuple[int, ...]]:
        """A message that is not retracted, its readers now, and the public entries that hold its words."""
        recorded, message = self.message(context, gm_too=gm_too)
        _require_not_retracted(context.thread(self.seq))
        copies = copies_in(context.thread(self.seq)) if context.version.table > 1 else ()
        public = tuple(copy.entry.seq for copy in copies if copy.entry.audience == "all")
        return message, None if context.is_public(recorded) else message.to, public


class AmendMessage(AboutMessage, frozen=True, tag="amend_message"):
    text: Message

    def decide(self, context: Context) -> Events:
        if context.reader.role == "spectator" and not context.state.spectators_talk:
            raise Refusal("forbidden", Text("今は見学者は発言できません。", "Spectators cannot talk now."))
        message, readers, replaces = self.standing(context, gm_too=False)
        earlier = [later for later in context.thread(self.seq) if isinstance(later.event, MessageAmended)]
        require_room(earlier, MAX_AMENDMENTS, Text("1つの発言の編集回数", "amendments to one message"))
        amended = MessageAmended(to=readers, thread=self.seq, text=self.text, replaces=replaces)
        if context.version.table == 1:
            yield amended
            return
        if readers is None and (read_whisper(context, self.text) or is_meant_secret(self.text, context.game.quick)):
            problem = Text(
                "この発言は全員に見えています。秘話やシークレットダイスは、新しい行として送ってください。",
                "Everyone reads this message. Send a whisper or a secret roll as a new line.",
            )
            raise Refusal("not_private", problem)
        yield replace(
            amended,
            tab="main" if message.tab == "gm" and readers is None else message.tab,
            character=message.character,
            name=message.name,
            color=message.color,
            narration=message.narration,
        )


class RetractMessage(AboutMessage, frozen=True, tag="retract_message"):
    def decide(self, context: Context) -> Events:
        _, readers, replaces = self.standing(context, gm_too=True)
        yield MessageRetracted(to=readers, thread=self.seq, replaces=replaces)


class EraseMessage(AboutMessage, frozen=True, tag="erase_message"):
    def decide(self, context: Context) -> Events:
        recorded, message = self.message(context, gm_too=True)
        yield MessageErased(
            to=None if context.is_public(recorded) or context.version.table == 1 else message.to,
            thread=self.seq,
            erase=tuple(copy.entry.seq for copy in copies_in(context.thread(self.seq))),
            author=None if message.to else message.by,
        )


class RevealEntry(AboutEntry, frozen=True, tag="reveal"):
    """Opens a secret roll or a whisper to everyone. Anyone who could already read it may."""

    roles: ClassVar[Roles] = PLAYERS

    def decide(self, context: Context) -> Events:
        recorded, event = context.cited(self.seq)
        if not isinstance(event, Said | FreeRolled | RollFailed):
            problem = Text(
                "公開できるのは秘話とシークレットダイスだけです。", "Only a whisper or a secret roll can be revealed."
            )
            raise Refusal("not_a_message", problem)
        thread = context.thread(self.seq)
        _require_not_retracted(thread)
        if not context.is_public(recorded):
            wordings = [recorded, *(later for later in thread if isinstance(later.event, MessageAmended))]
            # Only the words as they now stand: what was edited out was never meant for everyone.
            yield from _reveals(context, wordings[-1:] if context.version.table > 1 else wordings)


class OpenSecretRolls(Command, frozen=True, tag="open_secret_rolls"):
    """Reveals all of one session's secret rolls. Rolls made in whispers are not among them."""

    roles: ClassVar[Roles] = GM

    session: Seq

    def cites(self, state: State) -> tuple[int, ...]:
        return next((session.secret_rolls for session in state.sessions if session.number == self.session), ())

    def decide(self, context: Context) -> Events:
        yield from _reveals(context, [context.cited(seq)[0] for seq in self.cites(context.state)])


def copies_in(thread: Iterable[Recorded]) -> list[Recorded]:
    """The entries of a message's thread that hold its words, old or new."""
    return [recorded for recorded in thread if isinstance(recorded.event, Talk | Revealed)]


def _reveals(context: Context, revealed: list[Recorded]) -> Events:
    state = context.state
    rolls = {r.entry.seq: state.sealed_rolls_key(r.event.by, r.entry.seq) for r in revealed if r.event and r.event.draw}
    opened = Counter(rolls.values())
    for recorded in revealed:
        entry, key = recorded.entry, rolls.get(recorded.entry.seq)
        yield Revealed(
            thread=recorded.thread,
            reveal=Reveal(entry.seq, entry.salt or "", entry.body or ""),
            still_sealed=state.sealed_rolls[key] - opened[key] if key and context.version.table > 1 else None,
        )


def _require_not_retracted(thread: Iterable[Recorded]) -> None:
    if any(isinstance(later.event, MessageRetracted) for later in thread):
        raise Refusal("retracted", _RETRACTED)


def _tab_for(readers: Audience | None) -> str:
    return "gm" if readers == GM_ONLY else "main"
