"""An open check, from its declaration to its narration, and a player's request for a temporary power."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.check import Check, side_of
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.sheet import LAYOUT, Art, Grant
from takuroku_rules.games.yuragi.terms import Faces, Hand, PowerTerms, is_spoiled
from takuroku_rules.outcome import Outcome
from takuroku_rules.phrases import aside
from takuroku_rules.table.checks import OpenRequest
from takuroku_rules.viewpoint import Viewpoint

Stage = Literal["submit", "rule", "choose", "narrate"]
Source = Literal["sheet", "bought", "temporary"]
RequestKind = Literal["question", "reframing", "split", "cooperation"]
REQUEST_WORDS: dict[RequestKind, Text] = {
    "question": words.QUESTION,
    "reframing": words.REFRAMING,
    "split": words.SPLIT,
    "cooperation": words.COOPERATION,
}


class Task(Struct, frozen=True, omit_defaults=True):
    title: str
    difficulty: int
    cap: int

    def words(self) -> Text:
        numbers = Text("難易度{difficulty}：上限{cap}", "difficulty {difficulty}, cap {cap}")
        titled = Text("{title}：", "{title}: ") + numbers if self.title else numbers
        return titled.fill(title=self.title, difficulty=self.difficulty, cap=self.cap)


class Entrant(Struct, frozen=True, omit_defaults=True):
    character: str
    name: str
    cap: int


class Setup(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that the SD has stated, and so all that a check needs to begin again."""

    task: Task
    entrants: tuple[Entrant, ...] = ()
    """With none, the first character to submit powers takes the task on. Several cooperate."""
    earlier: int = 0
    later: tuple[Task, ...] = ()
    """Of a split: how many parts came before this one, and those still to come."""
    reframed: tuple[str, ...] = ()
    """The seats that have used their reframing."""
    prize: Grant | None = None
    house_rules: tuple[str, ...] = ()

    def facing(self, task: Task) -> Self:
        """A new cap is everyone's. Otherwise those who cooperate keep their own."""
        if task.cap == self.task.cap:
            return replace(self, task=task)
        return replace(self, task=task, entrants=tuple(replace(entrant, cap=task.cap) for entrant in self.entrants))

    def without(self, character: str) -> Self:
        return replace(self, entrants=tuple(entrant for entrant in self.entrants if entrant.character != character))

    def part(self) -> Text | None:
        parts = self.earlier + 1 + len(self.later)
        return Text("{n}/{parts}", "{n} of {parts}").fill(n=self.earlier + 1, parts=parts) if parts > 1 else None


class Power(Struct, frozen=True, omit_defaults=True):
    """A power as it was submitted."""

    name: str
    how: str
    source: Source = "sheet"
    combined_with: str | None = None
    """Another participant's power."""
    struck: Literal["rejected", "lapsed"] | None = None

    def words(self) -> Text:
        notes = {"bought": [Text("新規習得", "new")], "temporary": [Text("一時呪力", "temporary")]}.get(self.source, [])
        if self.combined_with:
            notes.append(Text("〈{other}〉と連携", "with “{other}”").fill(other=LAYOUT.term(self.combined_with)))
        named = words.bracketed(LAYOUT.term(self.name))
        return named + aside(listed(notes)) if notes else named


class Choice(Struct, frozen=True, omit_defaults=True):
    dice: int = 0
    art: Art | None = None


class Attempt(Entrant, frozen=True, kw_only=True):
    """One character's side of the check."""

    revision: int = 0
    submitted: int | None = None
    """The `seq` of the submission."""
    powers: tuple[Power, ...] = ()
    ruled: bool = False
    choice: Choice | None = None

    @property
    def valid(self) -> tuple[str, ...]:
        return tuple(power.name for power in self.powers if not power.struck)

    def hand(self) -> Hand:
        """All flat until a choice is made. A power that lapses after that takes flat points with it before dice."""
        choice = self.choice or Choice()
        return Hand(self.name, self.valid, min(choice.dice, len(self.valid)), choice.art)

    def striking(self, names: tuple[str, ...], why: Literal["rejected", "lapsed"]) -> Self:
        return replace(self, powers=tuple(replace(p, struck=why) if p.name in names else p for p in self.powers))


class Request(Struct, frozen=True, omit_defaults=True):
    """A question or a proposal that the SD has yet to answer."""

    id: int
    kind: RequestKind
    seat: str
    text: str = ""
    parts: tuple[str, ...] = ()
    partners: tuple[Entrant, ...] = ()

    def detail(self) -> str:
        steps = " → ".join(self.parts) or " + ".join(partner.name for partner in self.partners)
        return "\n".join(filter(None, (steps, self.text)))


class Discussion(Struct, frozen=True, omit_defaults=True):
    requests: tuple[Request, ...] = ()
    questions: int = 0
    state: Literal["open", "warned", "closed"] = "open"

    def request(self, request: int, kind: RequestKind | None = None) -> Request:
        found = next((r for r in self.requests if r.id == request and kind in (None, r.kind)), None)
        if found is None:
            problem = Text("その質問・提案は回答待ちではありません。", "No such question or proposal awaits an answer.")
            raise Refusal("unknown_request", problem)
        return found

    def has_proposal_by(self, seat: str) -> bool:
        return any(request.seat == seat and request.kind != "question" for request in self.requests)

    def without(self, request: int | None) -> Self:
        return replace(self, requests=tuple(other for other in self.requests if other.id != request))


class Result(Struct, frozen=True):
    faces: Faces
    total: int
    outcome: Outcome | None

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("success", "critical")


class PowerCheck(Check, frozen=True, kw_only=True, tag="yuragi.check"):
    setup: Setup
    sides: tuple[Attempt, ...] = ()
    revision: int = 0
    """Of the roll's terms. A side's own is the check's at its last change, so others' moves leave it be."""
    discussion: Discussion = Discussion()
    drafts: dict[str, tuple[Power, ...]] = {}
    """What each character had submitted before the task was restated or voided, to start their form from."""
    result: Result | None = None

    @property
    def stage(self) -> Stage:
        if self.result:
            return "narrate"
        if not self.sides or any(side.submitted is None for side in self.sides):
            return "submit"
        return "choose" if all(side.ruled for side in self.sides) else "rule"

    def characters(self) -> tuple[str, ...]:
        return tuple(side.character for side in self.sides)

    def side(self, character: str) -> Attempt:
        return side_of(self.sides, character)

    def place_for(self, character: str, name: str) -> Attempt:
        """The character's side, or the one that they would have by taking on a task that is open to all."""
        if self.sides:
            return self.side(character)
        return Attempt(character, name, self.setup.task.cap, revision=self.revision)

    def others(self, side: Attempt) -> tuple[Attempt, ...]:
        return tuple(other for other in self.sides if other.character != side.character)

    def with_side(self, side: Attempt) -> Self:
        side = replace(side, revision=self.revision + 1)
        sides = tuple(side if other.character == side.character else other for other in self.sides)
        return replace(self, sides=sides or (side,), revision=side.revision)

    def result_of(self, character: str | None) -> tuple[int, Outcome | None] | None:
        return (self.result.total, self.result.outcome) if self.result else None

    def corrected(self, character: str | None, total: int | None, outcome: Outcome | None) -> Self:
        if (result := self.result) is None:
            return self
        if total is not None and total != result.total:
            result = Result(result.faces, total, self.terms().target.outcome(total, spoiled=is_spoiled(result.faces)))
        return replace(self, result=replace(result, outcome=outcome or result.outcome))

    def terms(self) -> PowerTerms:
        task, hands = self.setup.task, tuple(side.hand() for side in self.sides)
        return PowerTerms(title=task.title, difficulty=task.difficulty, hands=hands, house_rules=self.setup.house_rules)

    def terms_if(self, side: Attempt, choice: Choice) -> PowerTerms:
        return self.with_side(replace(side, choice=choice)).terms()

    def waiting(self, view: Viewpoint) -> Text:
        if self.result:
            return Text("SDの描写待ち。", "Waiting for the SD to narrate.")
        steps = [
            step.fill(names=listed(names))
            for step, names in (
                (
                    Text("{names}の呪力の提出を待っています。", "Waiting for {names} to submit powers."),
                    [side.name for side in self.sides if side.submitted is None],
                ),
                (
                    Text("{names}の呪力をSDが確認しています。", "Waiting for the SD to rule on the powers of {names}."),
                    [side.name for side in self.sides if side.submitted and not side.ruled],
                ),
                (
                    Text("{names}がダイスの数を選んでいます。", "Waiting for {names} to choose dice."),
                    [side.name for side in self.sides if self.stage == "choose" and not side.choice],
                ),
            )
            if names
        ]
        if not self.sides:
            steps.append(Text("挑戦する人は呪力を提出してください。", "Waiting for anyone to submit powers."))
        steps = steps or [Text("ロール待ち。", "Waiting for the roll.")]
        if self.discussion.requests:
            steps.append(Text("質問・提案へのSDの回答待ち。", "The SD has a question or proposal to answer."))
        return Text("".join(step.ja for step in steps), " ".join(step.en for step in steps))


class PowerRequest(OpenRequest, frozen=True, kw_only=True, tag="yuragi.power_request"):
    name: str
    wanted: Grant
    reason: str

    def characters(self) -> tuple[str, ...]:
        return (self.wanted.character,)

    def waiting(self, view: Viewpoint) -> Text:
        return Text("SDの回答待ち。", "Waiting for the SD's answer.")
