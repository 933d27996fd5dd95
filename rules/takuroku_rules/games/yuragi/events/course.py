"""The course of a check: declared, powers submitted and ruled on, choices locked, rolled, narrated."""

from typing import ClassVar, Literal, Self

from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import DiceRow, Fact, Line
from takuroku_rules.event import Event, Events
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.checks import Attempt, Choice, Power, PowerCheck, Result, Setup
from takuroku_rules.games.yuragi.rules import MAX_TEMPORARY, shown
from takuroku_rules.games.yuragi.sheet import temporary_powers
from takuroku_rules.games.yuragi.terms import Faces, Hand, PowerTerms, is_spoiled
from takuroku_rules.phrases import DECLARED, HOUSE_RULE, RULE, aside
from takuroku_rules.roll import Roll
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckOpened, close_check, put_in_play
from takuroku_rules.table.effects import end_effects
from takuroku_rules.turn import Turn
from takuroku_rules.versions import Version
from takuroku_rules.viewpoint import Viewpoint

Why = Literal["declared", "reframed", "split", "cooperation", "next_part"]
_HEADINGS: dict[Why, Text] = {
    "declared": Text("判定", "Check"),
    "reframed": Text("前提変換", "Reframed"),
    "split": Text("分割判定", "Split"),
    "cooperation": Text("協力判定", "Cooperation"),
    "next_part": Text("分割判定", "Split"),
}


class TaskStated(CheckOpened, frozen=True, kw_only=True, tag="yuragi.task_stated"):
    """Opens a check. In the thread of one that is open, it begins that check again on new terms."""

    setup: Setup
    why: Why = "declared"
    request: int | None = None
    """The proposal that this accepts."""
    drafts: dict[str, tuple[Power, ...]] = {}
    """For a new roll after a void: what each character had submitted, so that nobody has to write it again."""

    def under(self, version: Version) -> Self:
        return replace(super().under(version), drafts=self.drafts if version.table > 1 else {})

    def start(self) -> PowerCheck:
        sides = tuple(Attempt(entrant.character, entrant.name, entrant.cap) for entrant in self.setup.entrants)
        return PowerCheck(id=self.thread, setup=self.setup, sides=sides, drafts=self.drafts)

    def anew(self, later: list[Event]) -> Self:
        setup, drafts = self.setup, dict(self.drafts)
        for event in later:
            if isinstance(event, TaskStated):
                setup, drafts = event.setup, drafts | event.drafts
            elif isinstance(event, PowersSubmitted):
                drafts[event.character] = event.powers
            elif isinstance(event, ParticipantDropped):
                setup = setup.without(event.character)
        return replace(self, setup=setup, request=None, drafts=drafts)

    def evolve(self, state: State) -> State:
        before, state = state.checks.get(self.thread), super().evolve(state)
        if not isinstance(before, PowerCheck):
            return state
        check, revision = self.start(), before.revision + 1
        return state.with_check(
            replace(
                check,
                sides=tuple(replace(side, revision=revision) for side in check.sides),
                revision=revision,
                discussion=before.discussion.without(self.request),
                drafts=before.drafts | {side.character: side.powers for side in before.sides if side.powers},
            )
        )

    def line(self, view: Viewpoint) -> Line:
        setup, part = self.setup, self.setup.part()
        heading = _HEADINGS[self.why] + (Text.of(" ") + part if part else Text.of(""))
        text = Text("【{heading}】{task}", "[{heading}] {task}").fill(heading=heading, task=setup.task.words())
        if setup.entrants:
            own_cap = Text("{name} 上限{cap}", "{name} with cap {cap}")
            names = (
                e.name if e.cap == setup.task.cap else own_cap.fill(name=e.name, cap=e.cap) for e in setup.entrants
            )
            text += aside(listed(names))
        if setup.later:
            text += Text("。続いて ", ". Then ") + listed(words.bracketed(task.words()) for task in setup.later)
        if setup.prize:
            text += Text("。成功すれば一時呪力", ". Success wins the temporary power ") + setup.prize.words()
        return Line(kind="check", character=setup.entrants[0].character if setup.entrants else None, text=text)


class CheckEvent(Event, frozen=True, kw_only=True):
    thread: int

    def change(self, check: PowerCheck) -> PowerCheck:
        raise NotImplementedError

    def evolve(self, state: State) -> State:
        return state.with_check(self.change(state.open_check(self.thread, PowerCheck)))


class SideEvent(CheckEvent, frozen=True, kw_only=True):
    character: str
    name: str

    def told(self, text: Text, said: str = "", **values: object) -> Line:
        return Line(kind="check", character=self.character, text=text.fill(name=self.name, **values), said=said)


def _named(view: Viewpoint, powers: tuple[str, ...]) -> Text:
    return listed(words.bracketed(view.term(power)) for power in powers)


class PowersSubmitted(SideEvent, frozen=True, kw_only=True, tag="yuragi.powers_submitted"):
    shows_attendance: ClassVar[bool] = True

    submitted: int
    powers: tuple[Power, ...]
    puts_in_play: bool = True
    """Only under the first rules, as for `CheckOpened`."""

    def change(self, check: PowerCheck) -> PowerCheck:
        side = check.place_for(self.character, self.name)
        return check.with_side(replace(side, submitted=self.submitted, powers=self.powers, ruled=not self.powers))

    def evolve(self, state: State) -> State:
        return super().evolve(put_in_play(state, [self.character]) if self.puts_in_play else state)

    def line(self, view: Viewpoint) -> Line:
        if not self.powers:
            return self.told(Text("{name}は呪力なしで挑みます。", "{name} submits no powers."))
        numbered = list(enumerate(self.powers, 1))
        return self.told(
            Text("{name}の提出：{powers}", "{name} submits: {powers}"),
            "\n".join(f"{number}. {power.how}" for number, power in numbered),
            powers=listed(Text.of(f"{number}. ") + power.words() for number, power in numbered),
        )


class PowersRuled(SideEvent, frozen=True, kw_only=True, tag="yuragi.powers_ruled"):
    rejected: tuple[str, ...] = ()
    reason: str = ""

    def change(self, check: PowerCheck) -> PowerCheck:
        return check.with_side(replace(check.side(self.character).striking(self.rejected, "rejected"), ruled=True))

    def line(self, view: Viewpoint) -> Line:
        if not self.rejected:
            return self.told(Text("{name}の呪力はすべて有効です。", "All of {name}'s powers are valid."), self.reason)
        text = Text("{name}の呪力のうち{powers}は無効です。", "Of {name}'s powers, the SD rejects {powers}.")
        return self.told(text, self.reason, powers=_named(view, self.rejected))


class PowersLapsed(SideEvent, frozen=True, kw_only=True, tag="yuragi.powers_lapsed"):
    """Submitted, and then lost before the roll."""

    powers: tuple[str, ...]

    def change(self, check: PowerCheck) -> PowerCheck:
        return check.with_side(check.side(self.character).striking(self.powers, "lapsed"))

    def line(self, view: Viewpoint) -> Line:
        text = Text(
            "{name}は{powers}を失ったため、この判定では数えません。", "{name} has lost {powers} before the roll."
        )
        return self.told(text, powers=_named(view, self.powers))


class ChoiceLocked(SideEvent, frozen=True, kw_only=True, tag="yuragi.choice_locked"):
    hand: Hand

    def change(self, check: PowerCheck) -> PowerCheck:
        return check.with_side(replace(check.side(self.character), choice=Choice(self.hand.dice, self.hand.art)))

    def line(self, view: Viewpoint) -> Line:
        return self.told(Text("{name}の選択：{choice}", "{name} locks in {choice}."), choice=self.hand.choice())


class ParticipantDropped(SideEvent, frozen=True, tag="yuragi.participant_dropped"):
    def change(self, check: PowerCheck) -> PowerCheck:
        return replace(
            check,
            setup=check.setup.without(self.character),
            sides=check.others(check.side(self.character)),
            revision=check.revision + 1,
        )

    def line(self, view: Viewpoint) -> Line:
        return self.told(Text("{name}は協力判定から外れます。", "{name} is dropped from the check."))


class PowersRolled(Roll, frozen=True, kw_only=True, tag="yuragi.rolled"):
    """All the dice of a check, those of every participant in turn. There may be none."""

    thread: int
    character: str
    terms: PowerTerms
    reading: Faces
    total: int

    def evolve(self, state: State) -> State:
        check = state.open_check(self.thread, PowerCheck)
        hands = zip(check.sides, self.terms.hands, strict=True)
        return put_in_play(state, check.characters()).with_check(
            replace(
                check,
                sides=tuple(replace(side, choice=Choice(hand.dice, hand.art)) for side, hand in hands),
                revision=check.revision + 1,
                discussion=replace(check.discussion, requests=()),
                result=Result(self.reading, self.total, self.outcome),
            )
        )

    def undo(self, turn: Turn) -> Events:
        """By now the temporary powers that this roll used up are back. One whose place was taken since goes again."""
        held = (sorted(temporary_powers(turn.state, character)) for character in turn.state.characters)
        surplus = {effect for effects in held for effect in effects[:-MAX_TEMPORARY]}
        yield from end_effects(turn, lambda effect: effect.id in surplus)

    def line(self, view: Viewpoint) -> Line:
        together = len(self.terms.hands) > 1
        sums = [Text.of(f"{hand.name} " if together else "") + hand.sum(faces) for hand, faces in self._hands()]
        text = Text.of("{task} ＞ {sums} ＞ {total} ＞ {verdict}")
        return Line(
            kind="roll",
            speaker=self.name,
            character=self.character,
            text=text.fill(task=self._task(), sums=listed(sums), total=self.total, verdict=self._verdict()),
            dice=tuple(
                DiceRow(shown(faces), Text.of(hand.name) if together else None)
                for hand, faces in self._hands()
                if faces
            ),
            total=self.total,
            outcome=self.outcome,
        )

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        facts = [Fact(DECLARED, self._task())]
        for hand, faces in self._hands():
            worth = hand.sum(faces) + Text.of(f" = {hand.flat + sum(faces)}")
            facts.append(Fact(Text.of(hand.name), hand.choice() + Text("：", ": ") + worth))
        facts += [
            Fact(Text("達成値", "Total"), Text.of(f"{self.total} ＞ ") + self._verdict()),
            Fact(RULE, words.CHECK_RULE),
        ]
        if self.terms.target.tie_is_intermediate:
            facts.append(Fact(HOUSE_RULE, words.TIE_IS_INTERMEDIATE))
        return tuple(facts)

    def _hands(self) -> list[tuple[Hand, tuple[int, ...]]]:
        return list(zip(self.terms.hands, self.reading, strict=False))

    def _task(self) -> Text:
        title = Text.of(self.terms.title) if self.terms.title else words.CHECK
        return title + aside(Text("難易度{n}", "difficulty {n}").fill(n=self.terms.difficulty))

    def _verdict(self) -> Text:
        return words.SPOILED if is_spoiled(self.reading) else words.OUTCOMES[self.outcome or "failure"]


class Narrated(Event, frozen=True, kw_only=True, tag="yuragi.narrated"):
    thread: int
    text: str

    def line(self, view: Viewpoint) -> Line:
        return Line(kind="narration", speaker=view.seat_name(self.by), said=self.text)


class PartFinished(Event, frozen=True, kw_only=True, tag="yuragi.part_finished"):
    """A part of a split that was not the last."""

    thread: int
    next: int | None
    """The check for the next part, unless the SD ends the series."""

    def line(self, view: Viewpoint) -> Line | None:
        ended = Text("分割判定はここで終わりです。", "The remaining parts will not be played.")
        return None if self.next else Line(kind="check", text=ended)

    def undo(self, turn: Turn) -> Events:
        if self.next is not None and self.next in turn.state.checks:
            yield from close_check(turn, self.next)
