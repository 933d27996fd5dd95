"""Challenging a roll or a spend, and the GM's ruling. All of it joins the thread of what is challenged."""

from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.check import Check
from takuroku_rules.command import GM, PLAYERS, Command, Roles
from takuroku_rules.display import Change, Line
from takuroku_rules.event import CharacterEvent, Event, Events, Recorded
from takuroku_rules.frozen import put
from takuroku_rules.limits import MAX_COMMENTS, MAX_OPEN_DISPUTES, Amount, Note, Reason, Seq, require_room
from takuroku_rules.outcome import OUTCOME_WORDS, Outcome
from takuroku_rules.roll import Roll
from takuroku_rules.state import Dispute, Finding, State
from takuroku_rules.table.checks import CheckClosed, CheckOpened, new_check
from takuroku_rules.table.findings import findings_on
from takuroku_rules.table.points import PointsChanged
from takuroku_rules.table.second_thoughts import AboutEntry
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class Result(Struct, frozen=True):
    total: int | None
    outcome: Outcome | None

    def words(self) -> Text:
        total = Text.of("" if self.total is None else self.total)
        if self.outcome is None:
            return total
        return OUTCOME_WORDS[self.outcome] if self.total is None else total + Text.of(" ") + OUTCOME_WORDS[self.outcome]


class DisputeEvent(Event, frozen=True, kw_only=True):
    thread: int
    about: int
    reason: str

    def account(self, view: Viewpoint, text: Text, *changes: Change, **values: object) -> Line:
        name = view.seat_name(self.by)
        text = text.fill(name=name, about=self.about, **values)
        return Line(kind="dispute", speaker=name, said=self.reason, text=text, changes=changes)


class Challenged(DisputeEvent, frozen=True, kw_only=True, tag="table.challenged"):
    dispute: int
    findings: tuple[Finding, ...]

    def evolve(self, state: State) -> State:
        dispute = Dispute(self.dispute, self.about, self.thread, self.by or "", self.reason, self.findings)
        return replace(state, disputes=put(state.disputes, self.dispute, dispute))

    def line(self, view: Viewpoint) -> Line:
        audit = (
            Text("問題なし", "nothing wrong")
            if all(f.holds for f in self.findings)
            else Text("問題あり", "something is wrong")
        )
        text = Text(
            "{name}が #{about} に異議を申し立てました。監査：{audit}。",
            "{name} challenges #{about}. The audit finds: {audit}.",
        )
        return self.account(view, text, Change(self.about, "challenged"), audit=audit)


class DisputeCommented(DisputeEvent, frozen=True, tag="table.dispute_commented"):
    is_talk: ClassVar[bool] = True

    def line(self, view: Viewpoint) -> Line:
        return self.account(view, Text("#{about} の異議へのコメント", "On the challenge to #{about}"))


class Ruling(DisputeEvent, frozen=True):
    def settles(self, dispute: Dispute) -> bool:
        return dispute.about == self.about

    def evolve(self, state: State) -> State:
        return replace(state, disputes={key: d for key, d in state.disputes.items() if not self.settles(d)})


class Upheld(Ruling, frozen=True, tag="table.upheld"):
    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の裁定：#{about} はそのまま有効です。", "{name} rules that #{about} stands.")
        return self.account(view, text, Change(self.about, "upheld"))


class Corrected(Ruling, frozen=True, kw_only=True, tag="table.corrected"):
    before: Result
    after: Result
    character: str | None = None

    def evolve(self, state: State) -> State:
        if check := state.checks.get(self.thread):
            state = state.with_check(check.corrected(self.character, self.after.total, self.after.outcome))
        return super().evolve(state)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の裁定：#{about} を訂正。{before} → {after}", "{name} corrects #{about}: {before} → {after}")
        line = self.account(
            view, text, Change(self.about, "corrected"), before=self.before.words(), after=self.after.words()
        )
        return replace(line, total=self.after.total, outcome=self.after.outcome)


class Voided(Ruling, frozen=True, kw_only=True, tag="table.voided"):
    voids: tuple[int, ...]
    """Every roll and spend in the thread: a check is voided as a whole, or the whole of one character's part."""
    roll_again: bool = False
    character: str | None = None

    def settles(self, dispute: Dispute) -> bool:
        return dispute.thread == self.thread and (self.character is None or dispute.about in self.voids)

    def evolve(self, state: State) -> State:
        if self.character and (check := state.checks.get(self.thread)):
            state = state.with_check(check.without(self.character))
        return super().evolve(state)

    def line(self, view: Viewpoint) -> Line:
        text = Text("{name}の裁定：#{about} は無効です。", "{name} voids #{about}.")
        if self.roll_again:
            text += Text("振り直してください。", " It is to be rolled again.")
        return self.account(view, text, *(Change(seq, "voided") for seq in self.voids))


class AboutRoll(AboutEntry, frozen=True):
    def subject(self, turn: Turn) -> tuple[Recorded, Roll | PointsChanged]:
        recorded, event = turn.cited(self.seq)
        if not isinstance(event, Roll | PointsChanged):
            problem = Text(
                "対象にできるのはロールとポイントの増減だけです。", "Only a roll or a change of points can be disputed."
            )
            raise Refusal("not_a_roll", problem)
        if not turn.is_public(recorded):
            raise Refusal(
                "still_secret",
                Text(
                    "裁定は全員に見えます。先に公開してください。", "Everyone sees a dispute, so reveal the roll first."
                ),
            )
        if _voided(turn, recorded.thread) & {None, event.character}:
            raise Refusal("already_voided", Text("すでに無効になっています。", "That is already void."))
        return recorded, event


class Challenge(AboutRoll, frozen=True, tag="challenge"):
    roles: ClassVar[Roles] = PLAYERS

    reason: Reason

    def decide(self, turn: Turn) -> Events:
        recorded, event = self.subject(turn)
        if any(dispute.about == self.seq for dispute in turn.state.disputes.values()):
            raise Refusal(
                "already_challenged",
                Text("すでに異議が出ています。コメントをどうぞ。", "It is already challenged. Add a comment."),
            )
        require_room(turn.state.disputes, MAX_OPEN_DISPUTES, Text("未裁定の異議", "open disputes"))
        # A secret roll's lock is ended by the notice that follows it.
        own = (r.event for r in turn.thread(recorded.thread) if r.entry.seq in (self.seq, self.seq + 1))
        missed = any(entry and entry.unlock and entry.unlock.missed for entry in own)
        findings = findings_on(turn.game, event, fully_witnessed=not missed)
        yield Challenged(
            thread=recorded.thread, about=self.seq, reason=self.reason, dispute=turn.seq, findings=findings
        )


class Comment(Command, frozen=True, tag="comment"):
    roles: ClassVar[Roles] = PLAYERS

    dispute: Seq
    text: Reason

    def cites(self, state: State) -> tuple[int, ...]:
        return (state.disputes[self.dispute].thread,) if self.dispute in state.disputes else ()

    def decide(self, turn: Turn) -> Events:
        dispute = turn.state.disputes.get(self.dispute)
        if dispute is None:
            raise Refusal(
                "dispute_closed", Text("その異議はすでに裁定されています。", "That dispute is no longer open.")
            )
        earlier = [other for other in turn.thread(dispute.thread) if isinstance(other.event, DisputeCommented)]
        require_room(earlier, MAX_COMMENTS, Text("1つの判定へのコメント", "comments on one check"))
        yield DisputeCommented(thread=dispute.thread, about=dispute.about, reason=self.text)


class Uphold(Command, frozen=True, tag="uphold"):
    roles: ClassVar[Roles] = GM

    seq: Seq
    reason: Note = ""

    def decide(self, turn: Turn) -> Events:
        dispute = next((dispute for dispute in turn.state.disputes.values() if dispute.about == self.seq), None)
        if dispute is None:
            raise Refusal("dispute_closed", Text("未裁定の異議はありません。", "Nobody is challenging that."))
        yield Upheld(thread=dispute.thread, about=self.seq, reason=self.reason)


class Correct(AboutRoll, frozen=True, tag="correct"):
    """Overrides a roll's result, with or without a challenge, and its check goes on from there.

    A check judges a new total by its rules, unless the outcome is given too. Whatever else is left out stays as it was.
    """

    roles: ClassVar[Roles] = GM

    reason: Reason
    outcome: Outcome | None = None
    total: Amount | None = None

    def decide(self, turn: Turn) -> Events:
        recorded, roll = self.subject(turn)
        if not isinstance(roll, Roll):
            problem = Text(
                "ポイントは訂正できません。無効にするか、設定し直してください。",
                "To mend a spend, void it or set the points.",
            )
            raise Refusal("not_a_roll", problem)
        if self.total is None and self.outcome is None:
            problem = Text(
                "訂正後の結果か達成値を指定してください。", "Give the outcome or the total that it should have."
            )
            raise Refusal("result_needed", problem, field="outcome")
        thread = recorded.thread
        if any(_replaces(later, recorded) for later in turn.thread(thread)):
            problem = Text(
                "このロールは振り直されています。新しいほうを訂正してください。",
                "A later roll has replaced that one. Correct the later one.",
            )
            raise Refusal("replaced", problem)
        check = _as_last_open(turn, thread)
        if check and (standing := check.result_of(roll.character)):
            mended = check.corrected(roll.character, self.total, self.outcome)
            before, after = Result(*standing), Result(*mended.result_of(roll.character) or standing)
            following = turn.game.follow_correction(turn, roll.character, check, mended)
        else:
            earlier = [r.event for r in turn.thread(thread) if isinstance(r.event, Corrected)]
            before = next((c.after for c in reversed(earlier) if c.about == self.seq), Result(roll.total, roll.outcome))
            after = Result(before.total if self.total is None else self.total, self.outcome or before.outcome)
            # A check that takes no corrections must not go on from the old result.
            following = _close(turn, thread)
        if after != before:
            yield Corrected(
                thread=thread, about=self.seq, reason=self.reason, before=before, after=after, character=roll.character
            )
            yield from following


class Void(AboutRoll, frozen=True, tag="void"):
    """Takes back the whole check, or the whole free roll or miracle, that the entry belongs to."""

    roles: ClassVar[Roles] = GM

    reason: Reason
    roll_again: bool = False

    def decide(self, turn: Turn) -> Events:
        recorded, subject = self.subject(turn)
        thread, gone = recorded.thread, _voided(turn, recorded.thread)
        events = [r.event for r in turn.thread(thread) if r.event]
        opened = next((event for event in reversed(events) if isinstance(event, CheckOpened)), None)
        part = opened.part_of(subject.character, events) if opened and subject.character else None
        alone = subject.character if part else None
        done = [r for r in turn.thread(thread) if _whose(r) not in gone and alone in (None, _whose(r))]
        voids = tuple(r.entry.seq for r in done if isinstance(r.event, Roll | PointsChanged) and turn.is_public(r))
        yield Voided(
            thread=thread, about=self.seq, reason=self.reason, voids=voids, roll_again=self.roll_again, character=alone
        )
        if not alone:
            yield from _close(turn, thread)
        for earlier in reversed(done):
            if earlier.event:
                yield from earlier.event.undo(turn)
        if self.roll_again and opened:
            anew = part or opened.anew(events)
            for character in anew.start().characters():
                turn.character(character)
            yield replace(anew.unstamped(), thread=new_check(turn))


def _whose(recorded: Recorded) -> str | None:
    return recorded.event.character if isinstance(recorded.event, Roll | CharacterEvent) else None


def _voided(turn: Turn, thread: int) -> set[str | None]:
    """The characters whose parts are void, with None for the whole."""
    return {r.event.character for r in turn.thread(thread) if isinstance(r.event, Voided)}


def _replaces(later: Recorded, roll: Recorded) -> bool:
    return isinstance(later.event, Roll) and later.entry.seq > roll.entry.seq and _whose(later) == _whose(roll)


def _as_last_open(turn: Turn, thread: int) -> Check | None:
    """The thread's check. One that is closed is played again from the game's own events and the rulings."""
    if thread in turn.state.checks:
        return turn.state.checks[thread]
    state = State()
    for event in (recorded.event for recorded in turn.thread(thread) if recorded.event):
        of_the_game = str(event.__struct_config__.tag).startswith(f"{turn.game.name}.")
        if isinstance(event, Ruling) or (of_the_game and not isinstance(event, CharacterEvent)):
            state = event.evolve(state)
    return state.checks.get(thread)


def _close(turn: Turn, thread: int) -> Events:
    if thread in turn.state.checks:
        yield CheckClosed(thread=thread)
