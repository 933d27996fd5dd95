"""The parts of a check: the task as the SD stated it, each side's powers, and the discussion."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Outcome, Refusal, Text, listed

from . import words
from .sheet import LAYOUT, Art, Grant
from .terms import Faces, Hand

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
        return kit.titled(self.title, numbers.fill(difficulty=self.difficulty, cap=self.cap))


class Entrant(Struct, frozen=True, omit_defaults=True):
    character: str
    name: str
    cap: int

    def words(self, usual_cap: int) -> Text:
        own_cap = Text("{name} 上限{cap}", "{name} with cap {cap}").fill(name=self.name, cap=self.cap)
        return Text.of(self.name) if self.cap == usual_cap else own_cap


class Setup(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Everything that the SD has stated. A check can be restarted from this alone."""

    task: Task
    entrants: tuple[Entrant, ...] = ()
    """If empty, the first character to submit powers takes on the task. Two or more make a joint check."""
    earlier: int = 0
    later: tuple[Task, ...] = ()
    """In a split check, `earlier` counts the parts before this one, and `later` holds those still to come."""
    reframed: tuple[str, ...] = ()
    """The seats that have used their reframing."""
    prize: Grant | None = None
    house_rules: tuple[str, ...] = ()

    def with_task(self, task: Task) -> Self:
        """If the task's cap changes, every entrant gets the new cap. Otherwise each keeps their own."""
        if task.cap == self.task.cap:
            return replace(self, task=task)
        return replace(self, task=task, entrants=tuple(replace(entrant, cap=task.cap) for entrant in self.entrants))

    def without(self, character: str) -> Self:
        return replace(self, entrants=tuple(entrant for entrant in self.entrants if entrant.character != character))

    def part(self) -> Text | None:
        parts = self.earlier + 1 + len(self.later)
        return Text("{n}/{parts}", "{n} of {parts}").fill(n=self.earlier + 1, parts=parts) if parts > 1 else None

    def numbered(self, heading: Text) -> Text:
        return heading + Text.of(" ") + part if (part := self.part()) else heading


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
        return named + kit.aside(listed(notes)) if notes else named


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

    def hand(self, choice: Choice | None = None) -> Hand:
        """Every power is flat until a choice is made. If a power lapses later, flat points are lost before dice."""
        choice = choice or self.choice or Choice()
        return Hand(self.name, self.valid, min(choice.dice, len(self.valid)), choice.art)

    def with_struck(self, names: tuple[str, ...], why: Literal["rejected", "lapsed"]) -> Self:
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


class CheckResult(Struct, frozen=True):
    faces: Faces
    total: int
    outcome: Outcome | None
