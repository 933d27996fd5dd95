"""Challenging a roll or a change to a sheet, and the GM's three rulings. `rulings` works out what they reach."""

from collections.abc import Iterator
from typing import ClassVar

import msgspec
from msgspec.structs import fields, replace

from takuroku_events.log.body import Body
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.core.check import Result
from takuroku_rules.core.command import GM, PLAYERS, Command, Roles
from takuroku_rules.core.context import Context
from takuroku_rules.core.event import CharacterEvent, Event, Events
from takuroku_rules.core.roll import Roll
from takuroku_rules.core.state import State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.sheets.layout import folded
from takuroku_rules.table.characters.points import NumberChanged
from takuroku_rules.table.chat.message_edits import AboutEntry
from takuroku_rules.table.rulings import version1
from takuroku_rules.table.rulings.correcting import correct, current_result
from takuroku_rules.table.rulings.events import Challenged, Corrected, DisputeCommented, DisputeEvent, Upheld, Voided
from takuroku_rules.table.rulings.findings import findings_on
from takuroku_rules.table.rulings.history import History, Logged
from takuroku_rules.table.rulings.slots import slot_of
from takuroku_rules.table.rulings.voiding import void
from takuroku_rules.values.limits import (
    MAX_COMMENTS,
    MAX_OPEN_DISPUTES,
    MAX_RULING_REACH,
    Amount,
    Name,
    Note,
    Reason,
    Seq,
    over_limit,
    require_room,
)
from takuroku_rules.values.outcome import OUTCOME_WORDS, Outcome

__all__ = ["Challenge", "Comment", "Correct", "Corrected", "DisputeEvent", "Result", "Uphold", "Void", "Voided"]

_NO_ENVELOPE = {field.name: field.default for field in fields(Body) if field.name not in ("by", "thread", "rules")}
_LARGEST_ON_A_CARD = 20_000


class AboutRoll(AboutEntry, frozen=True):
    def subject(self, history: History) -> Logged:
        _, event = history.context.cited(self.seq)
        if not (isinstance(event, Roll) or (isinstance(event, NumberChanged) and event.is_disputable)):
            problem = Text(
                "対象にできるのは、ロールと、ポイントや数値の増減だけです。裁定による変更は対象にできません。",
                "Only a roll, or a change to points or another number that no ruling made, can be disputed.",
            )
            raise Refusal("not_a_roll", problem)
        if not (subject := history[self.seq]).public:
            self.allow_secret(history, subject)
        if not history.stands(subject):
            raise Refusal("already_voided", Text("すでに無効になっています。", "That is already void."))
        return subject

    def allow_secret(self, history: History, subject: Logged) -> None:
        """Refuses, unless this command can be about an entry that not everyone reads."""
        problem = Text(
            "裁定は全員に見えます。先に公開してください。", "Everyone sees a dispute, so reveal the roll first."
        )
        if not isinstance(subject.event, Roll):
            problem = Text(
                "この変更はプレイヤーには見えません。もとになったロールを裁定するか、値を設定し直してください。",
                "Players cannot see that change. Rule on the roll that made it, or set the number.",
            )
        raise Refusal("still_secret", problem)


class Challenge(AboutRoll, frozen=True, tag="challenge"):
    roles: ClassVar[Roles] = PLAYERS
    reason: Reason

    def decide(self, context: Context) -> Events:
        history = History(context)
        subject = self.subject(history)
        if any(dispute.about == self.seq for dispute in context.state.disputes.values()):
            problem = Text("すでに異議が出ています。コメントをどうぞ。", "It is already challenged. Add a comment.")
            raise Refusal("already_challenged", problem)
        require_room(context.state.disputes, MAX_OPEN_DISPUTES, Text("未裁定の異議", "open disputes"))
        # A secret roll's lock is ended by the notice that follows it.
        own = (logged.event for logged in history.thread(subject.thread) if logged.seq in (self.seq, self.seq + 1))
        missed = any(event.unlock and event.unlock.missed for event in own)
        copy = msgspec.json.encode(replace(subject.event, **_NO_ENVELOPE))
        yield Challenged(
            thread=subject.thread,
            about=self.seq,
            reason=self.reason,
            dispute=context.seq,
            findings=findings_on(context.game, subject.event, fully_witnessed=not missed),
            subject=copy.decode() if context.version.table > 1 and len(copy) <= _LARGEST_ON_A_CARD else "",
            result=_overruled(history, subject) if context.version.table > 1 else None,
        )


def _overruled(history: History, subject: Logged) -> Result | None:
    if not isinstance(roll := subject.event, Roll):
        return None
    now = current_result(history, subject, roll)
    return None if (now.total, now.outcome) == (roll.total, roll.outcome) else now


class Comment(Command, frozen=True, tag="comment"):
    roles: ClassVar[Roles] = PLAYERS
    dispute: Seq
    text: Reason

    def cites(self, state: State) -> tuple[int, ...]:
        return (state.disputes[self.dispute].thread,) if self.dispute in state.disputes else ()

    def decide(self, context: Context) -> Events:
        dispute = context.state.disputes.get(self.dispute)
        if dispute is None:
            raise Refusal(
                "dispute_closed", Text("その異議はすでに裁定されています。", "That dispute is no longer open.")
            )
        earlier = [other for other in context.thread(dispute.thread) if isinstance(other.event, DisputeCommented)]
        require_room(earlier, MAX_COMMENTS, Text("1つの判定へのコメント", "comments on one check"))
        yield DisputeCommented(thread=dispute.thread, about=dispute.about, reason=self.text)


class Uphold(Command, frozen=True, tag="uphold"):
    roles: ClassVar[Roles] = GM
    seq: Seq
    reason: Note = ""

    def decide(self, context: Context) -> Events:
        dispute = next((dispute for dispute in context.state.disputes.values() if dispute.about == self.seq), None)
        if dispute is None:
            raise Refusal("dispute_closed", Text("未裁定の異議はありません。", "Nobody is challenging that."))
        yield Upheld(thread=dispute.thread, about=self.seq, reason=self.reason)


class Overrule(AboutRoll, frozen=True, kw_only=True):
    roles: ClassVar[Roles] = GM
    looks_back: ClassVar[bool] = True
    seen: Seq | None = None
    """That of the preview which the GM confirms."""

    def ruled(self, history: History, subject: Logged) -> Events:
        raise NotImplementedError

    def decide(self, context: Context) -> Events:
        history = History(context)
        subject = self.subject(history)
        if context.version.table > 1 and not history.reaches(subject.thread):
            raise over_limit(
                Text("裁定でさかのぼれるエントリ数", "entries that a ruling can go back"), MAX_RULING_REACH
            )
        written = []
        for event in self.ruled(history, subject):
            written.append(event)
            yield event
        if self.seen is not None and any(_bearing_on(written, history, self.seen)):
            problem = Text(
                "プレビューのあとで状況が変わりました。内容を確認してからもう一度どうぞ。",
                "Something that this ruling touches has changed since its preview. Look at it, then confirm again.",
            )
            raise Refusal("terms_changed", problem)


class Correct(Overrule, frozen=True, tag="correct"):
    """Overrides a roll's result, with or without a challenge, and all that rested on it goes on from there.

    A new total is judged by the roll's own terms, unless the outcome is given too.
    """

    reason: Reason
    outcome: Name | None = None
    """One of the five, or the game's word for it."""
    total: Amount | None = None

    def ruled(self, history: History, subject: Logged) -> Events:
        if not isinstance(subject.event, Roll):
            problem = Text(
                "訂正できるのはロールだけです。無効にするか、値を設定し直してください。",
                "Only a roll can be corrected. To mend a change, void it or set the number.",
            )
            raise Refusal("not_a_roll", problem)
        if self.total is None and self.outcome is None:
            problem = Text(
                "訂正後の結果か達成値を指定してください。", "Give the outcome or the total that it should have."
            )
            raise Refusal("result_needed", problem, field="outcome")
        outcome = None if self.outcome is None else _outcome_named(history.context, self.outcome)
        ruling = correct if history.context.version.table > 1 else version1.correct
        return ruling(history, subject, self.reason, self.total, outcome)


class Void(Overrule, frozen=True, tag="void"):
    """Takes back the check, roll or change that the entry belongs to, and all that rested on it."""

    reason: Reason
    roll_again: bool = False

    def allow_secret(self, history: History, subject: Logged) -> None:
        """A change to a hidden NPC that is no part of a roll or a check is voided in private."""
        character = history.context.state.characters.get(subject.character or "")
        part = history.part_with(subject)
        is_apart = part.character and not history.opening(part.thread)
        if not (character and character.hidden and is_apart):
            super().allow_secret(history, subject)

    def ruled(self, history: History, subject: Logged) -> Events:
        ruling = void if history.context.version.table > 1 else version1.void
        return ruling(history, subject, self.reason, roll_again=self.roll_again)


def _outcome_named(view: Viewpoint, typed: str) -> Outcome:
    for outcome, usual in OUTCOME_WORDS.items():
        own = view.game.outcome_words[outcome]
        if folded(typed) in map(folded, (outcome, usual.ja, own.ja, own.en)):
            return outcome
    problem = Text("「{typed}」という結果はありません。", "There is no outcome “{typed}”.")
    raise Refusal("malformed", problem.fill(typed=typed), field="outcome")


def _bearing_on(written: list[Event], history: History, seen: int) -> Iterator[Logged]:
    """What came after the preview and may have made the ruling another. Play elsewhere at the table does not."""
    threads = {event.thread for event in written}
    characters = {event.character for event in written if isinstance(event, CharacterEvent)}
    effects = [effect for event in written if (effect := getattr(event, "effect", None))]
    context = history.context
    for logged in (logged for logged in history.entries if logged.seq > seen):
        event = logged.event
        in_thread = logged.thread in threads and not isinstance(event, Challenged | DisputeCommented)
        on_sheet = logged.character in characters and slot_of(event) is not None
        if in_thread or on_sheet or any(context.game.would_end(context, event, effect) for effect in effects):
            yield logged
