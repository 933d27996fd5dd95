"""Coming back to an earlier line: amending, retracting, revealing or erasing it."""

from typing import ClassVar

from msgspec.structs import replace

from takuroku_events.audience import Audience
from takuroku_events.body import Reveal
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import EVERY_SEAT, GM, PLAYERS, Command, Roles
from takuroku_rules.display import Change, Line
from takuroku_rules.event import Event, Events, Recorded
from takuroku_rules.limits import MAX_AMENDMENTS, Message, Seq, require_room
from takuroku_rules.state import State
from takuroku_rules.table.fairness import RollFailed
from takuroku_rules.table.talk import FreeRolled, Said
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class MessageAmended(Event, frozen=True, kw_only=True, tag="table.message_amended"):
    is_talk: ClassVar[bool] = True

    thread: int
    text: str

    def line(self, view: Viewpoint) -> Line:
        return Line(
            kind="talk", said=self.text, speaker=view.seat_name(self.by), changes=(Change(self.thread, "amended"),)
        )


class MessageRetracted(Event, frozen=True, kw_only=True, tag="table.message_retracted"):
    """Hides the message from the page. It stays in the log."""

    is_talk: ClassVar[bool] = True

    thread: int

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が発言を取り消しました。", "{name} retracts a message.").fill(name=view.seat_name(self.by))
        return Line(kind="table", text=text, changes=(Change(self.thread, "retracted"),))


class MessageErased(Event, frozen=True, kw_only=True, tag="table.message_erased"):
    """Carries `erase`."""

    thread: int
    author: str | None = None
    """Of a public message. A replay can no longer read that they spoke, and must reach the same state."""

    def evolve(self, state: State) -> State:
        return state.with_attendance(state.session_at(self.thread), self.author)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}が発言を完全に消去しました。", "{name} erases a message for good.").fill(
            name=view.seat_name(self.by)
        )
        return Line(kind="table", text=text, changes=tuple(Change(seq, "erased") for seq in self.erase))


class Revealed(Event, frozen=True, kw_only=True, tag="table.revealed"):
    is_talk: ClassVar[bool] = True

    reveal: Reveal

    def evolve(self, state: State) -> State:
        session = state.session_at(self.reveal.seq)
        if session is None or self.reveal.seq not in session.secret_rolls:
            return state
        still_secret = tuple(seq for seq in session.secret_rolls if seq != self.reveal.seq)
        return state.with_session(replace(session, secret_rolls=still_secret))

    def line(self, view: Viewpoint) -> Line | None:
        line = view.game.vocabulary.event(self.reveal.body).line(view)
        if line is None:
            return None
        changes = line.changes or (Change(self.reveal.seq, "revealed"),)
        return replace(line, tab="main" if line.tab == "gm" else line.tab, changes=changes)


class AboutEntry(Command, frozen=True):
    seq: Seq

    def cites(self, state: State) -> tuple[int, ...]:
        return (self.seq,)


class AboutMessage(AboutEntry, frozen=True):
    roles: ClassVar[Roles] = EVERY_SEAT

    def message(self, turn: Turn, *, gm_too: bool) -> tuple[Recorded, Said]:
        recorded, event = turn.cited(self.seq)
        if not isinstance(event, Said):
            problem = Text(
                "変更できるのは発言だけです。ロールや判定の記録は変えられません。",
                "Only a message can be changed. Rolls, points and rulings stay as they were made.",
            )
            raise Refusal("not_a_message", problem)
        if event.by != turn.reader.seat and not (gm_too and turn.is_gm):
            raise Refusal("not_yours", Text("あなたの発言ではありません。", "That is not your message."))
        return recorded, event

    def readers(self, turn: Turn, *, gm_too: bool) -> Audience | None:
        """Of a message that still stands."""
        recorded, message = self.message(turn, gm_too=gm_too)
        if any(isinstance(later.event, MessageRetracted) for later in turn.thread(self.seq)):
            raise Refusal("retracted", Text("その発言は取り消されています。", "That message is retracted."))
        return None if turn.is_public(recorded) else message.to


class AmendMessage(AboutMessage, frozen=True, tag="amend_message"):
    text: Message

    def decide(self, turn: Turn) -> Events:
        if turn.reader.role == "spectator" and not turn.state.spectators_talk:
            raise Refusal("forbidden", Text("今は見学者は発言できません。", "Spectators cannot talk now."))
        readers = self.readers(turn, gm_too=False)
        earlier = [later for later in turn.thread(self.seq) if isinstance(later.event, MessageAmended)]
        require_room(earlier, MAX_AMENDMENTS, Text("1つの発言の編集回数", "amendments to one message"))
        yield MessageAmended(to=readers, thread=self.seq, text=self.text)


class RetractMessage(AboutMessage, frozen=True, tag="retract_message"):
    def decide(self, turn: Turn) -> Events:
        yield MessageRetracted(to=self.readers(turn, gm_too=True), thread=self.seq)


class EraseMessage(AboutMessage, frozen=True, tag="erase_message"):
    def decide(self, turn: Turn) -> Events:
        _, message = self.message(turn, gm_too=True)
        copies = [r.entry.seq for r in turn.thread(self.seq) if isinstance(r.event, Said | MessageAmended | Revealed)]
        yield MessageErased(thread=self.seq, erase=tuple(copies), author=None if message.to else message.by)


class RevealEntry(AboutEntry, frozen=True, tag="reveal"):
    """Opens a secret roll or a whisper to everyone. Anyone who could already read it may."""

    roles: ClassVar[Roles] = PLAYERS

    def decide(self, turn: Turn) -> Events:
        recorded, event = turn.cited(self.seq)
        if not isinstance(event, Said | FreeRolled | RollFailed):
            problem = Text(
                "公開できるのは秘話とシークレットダイスだけです。", "Only a whisper or a secret roll can be revealed."
            )
            raise Refusal("not_a_message", problem)
        thread = turn.thread(self.seq)
        if any(isinstance(later.event, MessageRetracted) for later in thread):
            raise Refusal("retracted", Text("その発言は取り消されています。", "That message is retracted."))
        if not turn.is_public(recorded):
            yield _revealed(recorded)
            yield from (_revealed(later) for later in thread if isinstance(later.event, MessageAmended))


class OpenSecretRolls(Command, frozen=True, tag="open_secret_rolls"):
    """Reveals all of one session's secret rolls. Rolls made in whispers are not among them."""

    roles: ClassVar[Roles] = GM

    session: Seq

    def cites(self, state: State) -> tuple[int, ...]:
        return next((session.secret_rolls for session in state.sessions if session.number == self.session), ())

    def decide(self, turn: Turn) -> Events:
        for seq in self.cites(turn.state):
            yield _revealed(turn.cited(seq)[0])


def _revealed(recorded: Recorded) -> Revealed:
    entry = recorded.entry
    return Revealed(thread=recorded.thread, reveal=Reveal(entry.seq, entry.salt or "", entry.body or ""))
