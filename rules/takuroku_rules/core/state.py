"""A table at one moment, as far as one reader can know it."""

from math import inf
from typing import Literal, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.log.audience import Reader, Role
from takuroku_events.text import Text
from takuroku_rules.core.check import Check, Result
from takuroku_rules.core.notes import GmNote
from takuroku_rules.sheets.sheet import Sheet
from takuroku_rules.values.frozen import put

C = TypeVar("C", bound=Check)
USUAL_EXPRESSION = ""


class Seat(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    role: Role
    removed: bool = False
    unnumbered: str | None = None
    """The name that the user chose, if `name` had to be numbered to tell it from another seat's."""

    @property
    def chosen_name(self) -> str:
        return self.unnumbered or self.name

    @property
    def reader(self) -> Reader:
        return Reader(self.id, self.role)


class Character(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    name: str
    owner: str | None = None
    """The player's seat. An NPC has none."""
    hidden: bool = False
    color: str | None = None
    sheet: Sheet
    points: int = 0
    """The game's points: Drama Points, power tokens, Hot Soul or skill points."""
    initiative: float = 0.0
    memo: str = ""
    palette: str = ""
    in_play: bool = False
    """Whether the character has rolled in a check or spent a point."""
    portraits: dict[str, str] = {}
    """A picture for each expression, by its name."""
    choices: dict[str, str] = {}
    """What the character last chose in a fight or a request, such as `target`. Its forms start from these."""

    @property
    def is_npc(self) -> bool:
        return self.owner is None

    @property
    def portrait(self) -> str | None:
        """The one that is shown when no expression is chosen."""
        return self.portraits.get(USUAL_EXPRESSION) or next(iter(self.portraits.values()), None)


class Figure(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that players know of an NPC that is on stage with its numbers hidden."""

    id: str
    name: str
    color: str | None = None
    hurt: bool = False
    fallen: bool = False
    portrait: str | None = None


class Scene(Struct, frozen=True, omit_defaults=True):
    title: str = ""
    picture: str | None = None


class Session(Struct, frozen=True, omit_defaults=True):
    number: int
    title: str
    first: int
    started_at: str
    last: int | None = None
    ended_at: str | None = None
    players: tuple[str, ...] = ()
    """The seats that spoke or rolled in it."""
    secret_rolls: tuple[int, ...] = ()
    """The `seq` of each of the session's secret rolls that is not yet revealed."""
    undated: bool = False
    """It was read from a log with no times, so its own are not to be shown."""


class Effect(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: int
    character: str
    label: Text
    kind: str = ""
    """Set by a game for an effect that its rules read. Players cannot add or end such an effect by hand."""
    expires: int | None = None
    """The `Clock.elapsed` at which it runs out."""
    ends_with: Literal["combat", "session"] | None = None
    depends_on: int | None = None
    until: str = ""
    """A condition, in words, on which someone will end it."""


class Removed(Struct, frozen=True, omit_defaults=True):
    """A removed character, as it will be if the GM undoes the removal."""

    character: Character
    effects: tuple[Effect, ...] = ()
    on_stage: bool = False


class Clock(Struct, frozen=True, omit_defaults=True):
    round: int = 0
    turn: int = 0
    elapsed: int = 0
    """All the time that has passed, in rounds."""
    combat: bool = False
    acted: tuple[str, ...] = ()
    bystanders: tuple[str, ...] = ()
    """The characters who are left out of the combat. Any other joins it by being on stage or open."""


class AuditFinding(Struct, frozen=True):
    """One thing that the audit checked, and whether it holds."""

    text: Text
    holds: bool


class Dispute(Struct, frozen=True):
    id: int
    about: int
    thread: int
    by: str
    reason: str
    findings: tuple[AuditFinding, ...]
    subject: str = ""
    """The challenged event as JSON. Empty if it is very large, or was challenged under version 1 of the rules."""
    result: Result | None = None
    """The roll's current result, if a ruling has changed it."""


class State(Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str = ""
    seats: dict[str, Seat] = {}
    characters: dict[str, Character] = {}
    figures: dict[str, Figure] = {}
    figure_order: tuple[tuple[str, float | None], ...] = ()
    """The figures in turn order, as players were last told. Each has the open initiative that it goes just before."""
    removed: dict[str, Removed] = {}
    """The latest few, oldest first."""
    checks: dict[int, Check] = {}
    effects: dict[int, Effect] = {}
    disputes: dict[int, Dispute] = {}
    sessions: tuple[Session, ...] = ()
    clock: Clock = Clock()
    scene: Scene | None = None
    house_rules: tuple[str, ...] = ()
    system: str | None = None
    """The id of the dice system, if the table has one."""
    former_systems: tuple[str, ...] = ()
    """The latest few, oldest first."""
    tabs: tuple[str, ...] = ()
    """The keys of the tabs that the GM has added to the usual ones. A key is the tab's first name."""
    tab_names: dict[str, str] = {}
    """The present names of renamed tabs, by key."""
    retired_tabs: tuple[str, ...] = ()
    spectators_talk: bool = False
    invites: int = 0
    """How many times the invites have been renewed."""
    sealed_rolls: dict[str, int] = {}
    """How many secret rolls are not revealed, by `sealed_rolls_key`."""
    notes: dict[int, GmNote] = {}
    """In the GM's order. Only the GM's state has any."""

    @property
    def gm(self) -> Seat:
        return next(seat for seat in self.seats.values() if seat.role == "gm")

    @property
    def session(self) -> Session | None:
        """The session that is being played, if any."""
        return self.sessions[-1] if self.sessions and self.sessions[-1].last is None else None

    def session_at(self, seq: int) -> Session | None:
        return next((s for s in reversed(self.sessions) if s.first <= seq and (s.last is None or seq <= s.last)), None)

    def sealed_rolls_key(self, seat: str | None, seq: int) -> str:
        """A key for each seat and session. The time between two sessions counts as a session of its own."""
        session = next((s for s in reversed(self.sessions) if s.first <= seq), None)
        start = 0 if session is None else session.first if seq <= (session.last or seq) else session.last
        return f"{seat}/{start}"

    def with_sealed_rolls(self, seat: str | None, seq: int, change: int) -> Self:
        key = self.sealed_rolls_key(seat, seq)
        return replace(self, sealed_rolls=put(self.sealed_rolls, key, self.sealed_rolls.get(key, 0) + change))

    def effects_on(self, character: str, kind: str | None = None) -> list[Effect]:
        return [e for e in self.effects.values() if e.character == character and kind in (None, e.kind)]

    def effects_to_depend_on(self, character: str) -> list[Effect]:
        """A character's own effects, and anyone's that the rules read."""
        return [e for e in self.effects.values() if e.character == character or e.kind]

    def checks_with(self, character: str) -> list[Check]:
        """A form that asks this, and does not read all the checks, is not computed again for other people's."""
        return [check for check in self.checks.values() if character in check.concerns()]

    def checks_of(self, kind: type[C]) -> list[C]:
        """Likewise, a form that asks this is not computed again for other kinds of check."""
        return [check for check in self.checks.values() if isinstance(check, kind)]

    def with_seat(self, seat: Seat) -> Self:
        return replace(self, seats=put(self.seats, seat.id, seat))

    def with_character(self, character: Character) -> Self:
        return replace(self, characters=put(self.characters, character.id, character))

    def without_character(self, character: str) -> Self:
        effects = {key: effect for key, effect in self.effects.items() if effect.character != character}
        return replace(self, characters=put(self.characters, character, None), effects=effects)

    def visible(self) -> list[Character | Figure]:
        """Everyone whom players can see, oldest first."""
        seen: list[Character | Figure] = [c for c in self.characters.values() if not c.hidden]
        return sorted([*seen, *self.figures.values()], key=lambda each: (len(each.id), each.id))

    def in_sight(self) -> dict[str, Character | Figure]:
        """The visible, in turn order: by initiative, then those with open sheets, then the oldest."""
        return {each.id: each for each in sorted(self.visible(), key=self._turn)}

    def _turn(self, who: Character | Figure) -> tuple[float, int]:
        if known := self.characters.get(who.id):
            return -known.initiative, known.hidden
        for place, (figure, before) in enumerate(self.figure_order, -len(self.figure_order)):
            if figure == who.id:
                return inf if before is None else -before, place
        return inf, 0

    def with_check(self, check: Check) -> Self:
        return replace(self, checks=put(self.checks, check.id, check))

    def with_note(self, note: GmNote) -> Self:
        return replace(self, notes=put(self.notes, note.id, note))

    def without_erased(self, erased: tuple[int, ...]) -> Self:
        """Without the notes and copies of notes in these entries, as a later replay will be."""
        gone, notes = set(erased), self.notes.values()
        kept = (replace(n, copies=tuple(c for c in n.copies if c.seq not in gone)) for n in notes if n.id not in gone)
        return replace(self, notes={note.id: note for note in kept}) if notes else self

    def with_session(self, session: Session) -> Self:
        earlier, later = self.sessions[: session.number - 1], self.sessions[session.number :]
        return replace(self, sessions=(*earlier, session, *later))

    def with_attendance(self, session: Session | None, seat: str | None) -> Self:
        if session is None or seat is None or seat in session.players:
            return self
        return self.with_session(replace(session, players=tuple(sorted((*session.players, seat)))))
