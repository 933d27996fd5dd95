"""What is typed in the chat box: speech, a free roll or a change to a resource."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct, to_builtins
from msgspec.structs import replace

from takuroku_events.audience import GM_ONLY, Audience
from takuroku_events.dice import Dice
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import EVERY_SEAT, Command, Roles
from takuroku_rules.display import Fact, Line
from takuroku_rules.event import Event, Events
from takuroku_rules.game import Game
from takuroku_rules.limits import MAX_PARTY, MAX_SECRET_ROLLS, Color, Id, Message, Name, require_room
from takuroku_rules.notation import Notation, Rolled, parse
from takuroku_rules.notation.palette import has_braces, read_line
from takuroku_rules.notation.resource import ResourceCommand, amount_of, begins_with_colon, parse_resource
from takuroku_rules.odds import Odds
from takuroku_rules.roll import Roll, Terms, Verdict
from takuroku_rules.state import Character
from takuroku_rules.table.points import set_resource, typed
from takuroku_rules.table.settings import USUAL_TABS
from takuroku_rules.table.variables import variables_of
from takuroku_rules.turn import Turn
from takuroku_rules.viewpoint import Viewpoint


class Said(Event, frozen=True, kw_only=True, tag="table.said"):
    is_talk: ClassVar[bool] = True
    shows_attendance: ClassVar[bool] = True

    text: str
    tab: str = "main"
    character: str | None = None
    name: str
    color: str | None = None
    narration: bool = False

    def line(self, view: Viewpoint) -> Line:
        return Line(
            kind="narration" if self.narration else "talk",
            said=self.text,
            speaker=self.name,
            character=self.character,
            color=self.color,
            tab=self.tab,
        )


class FreeTerms(Terms, frozen=True, kw_only=True):
    text: str
    """The line with its variables filled in, or with `resource`, the amount alone."""
    resource: str | None = None

    def roll_in(self, game: Game, dice: Dice) -> Verdict[Rolled]:
        notation = amount_of(self.text) if self.resource else self.notation(game)
        rolled = notation.roll(dice)
        return Verdict(rolled.total, rolled.outcome, replace(rolled, total=None, outcome=None))

    def notation(self, game: Game) -> Notation:
        notation = parse(self.text, game.quick)
        if notation is None:
            raise Refusal("bad_notation", Text("ダイスコマンドではありません。", "That is not dice notation."))
        return notation


class FreeRolled(Roll, frozen=True, kw_only=True, tag="table.rolled"):
    """A roll that touches no sheet."""

    terms: FreeTerms
    reading: Rolled
    typed: str | None = None
    """The line as it was typed, if its variables made it differ."""
    tab: str = "main"
    color: str | None = None

    def judge(self, game: Game, dice: Dice) -> Verdict[Rolled]:
        return self.terms.roll_in(game, dice)

    def odds(self, game: Game) -> Odds | None:
        try:
            return None if self.resource_roll else self.terms.notation(game).odds()
        except Refusal:
            return None

    @property
    def resource_roll(self) -> bool:
        return self.terms.resource is not None

    def line(self, view: Viewpoint) -> Line:
        return Line(
            kind="roll",
            text=self.reading.words,
            said=self.typed or self.terms.text,
            speaker=self.name,
            character=self.character,
            color=self.color,
            tab=self.tab,
            dice=self.reading.rows,
            total=self.total,
            outcome=self.outcome,
        )

    def explain(self, view: Viewpoint) -> tuple[Fact, ...]:
        expanded = (Fact.of(Text("展開後の式", "With its variables"), self.terms.text),) if self.typed else ()
        rule = Text(
            "フリーロール。修正値はすべて入力されたもので、シートの技能やポイントは使われません。",
            "A free roll. Every modifier was typed in, and no points can be spent on it.",
        )
        return (
            Fact.of(Text("入力", "Typed"), self.typed or self.terms.text),
            *expanded,
            Fact(Text("計算", "Worked out"), self.reading.words),
            Fact(Text("ルール", "Rule"), rule),
        )


class _Voice(Struct, frozen=True):
    tab: str
    to: Audience | None
    name: str
    character: str | None
    color: str | None


class Say(Command, frozen=True, tag="say"):
    roles: ClassVar[Roles] = EVERY_SEAT

    text: Message
    tab: Name | None = None
    character: Id | None = None
    """Speak as this character, with its colour, resources and palette."""
    whisper: Annotated[tuple[Id, ...], Meta(max_length=MAX_PARTY)] = ()
    """The seats that may read it, beside the sender."""
    narration: bool = False
    color: Color | None = None

    def decide(self, turn: Turn) -> Events:
        if not self.text.strip():
            raise Refusal("malformed", Text("発言が空です。", "There is nothing to send."))
        voice = self._voice(turn)
        text, notation = (self.text, None) if self.narration else self._read(turn)
        if notation:
            to = voice.to or (Audience((turn.reader.seat,), gm=True) if notation.secret else None)
            if to and not voice.to and (session := turn.state.session):
                kept = Text("1セッションの未公開のシークレットダイス", "unopened secret rolls in a session")
                require_room(session.secret_rolls, MAX_SECRET_ROLLS, kept)
            yield self._roll(turn, replace(voice, to=to), FreeTerms(text=text))
        elif not self.narration and begins_with_colon(text) and (change := self._resource_command(turn, text)):
            yield from self._change_resource(turn, voice, *change)
        elif not self.narration and (meant := _game_command(turn, voice, text)):
            yield from meant.decide(turn)
        else:
            yield Said(
                to=voice.to,
                text=text,
                tab=voice.tab,
                character=voice.character,
                name=voice.name,
                color=voice.color,
                narration=self.narration,
            )

    def _read(self, turn: Turn) -> tuple[str, Notation | None]:
        if has_braces(self.text) and (character := self._sheet_in_hand(turn)):
            return read_line(self.text, variables_of(turn.game.layout, character), character.palette, turn.game.quick)
        return read_line(self.text, {}, "", turn.game.quick)

    def _voice(self, turn: Turn) -> _Voice:
        tab = self._tab(turn)
        if self.narration and not turn.is_gm:
            raise Refusal("forbidden", Text("ナレーションができるのはGMだけです。", "Only the GM can narrate."))
        to = GM_ONLY if tab == "gm" else None
        if self.whisper:
            tab = "main" if tab == "gm" else tab
            to = Audience(tuple(sorted({turn.reader.seat, *(turn.seat(seat).id for seat in self.whisper)})))
        if self.character is None:
            return _Voice(tab, to, turn.seat_name(turn.reader.seat), None, self.color)
        character = turn.controlled(self.character)
        return _Voice(tab, to, character.name, character.id, self.color or character.color)

    def _tab(self, turn: Turn) -> str:
        if turn.reader.role == "spectator":
            if not turn.state.spectators_talk or self.tab not in (None, "chatter") or self.whisper:
                problem = Text(
                    "見学者が発言できるのは、GMが許可したときの雑談タブだけです。",
                    "Spectators can talk only in the chatter tab, and only if the GM allows it.",
                )
                raise Refusal("forbidden", problem)
            return "chatter"
        tab = self.tab or "main"
        if (tab not in USUAL_TABS and tab not in turn.state.tabs) or (tab == "gm" and not turn.is_gm):
            raise Refusal("unknown_tab", Text("そのタブには書き込めません。", "There is no such tab to write in."))
        return tab

    def _sheet_in_hand(self, turn: Turn) -> Character | None:
        """The speaker's, or else a player's only character's."""
        if self.character is not None:
            return turn.character(self.character)
        own = [] if turn.is_gm else turn.own_characters()
        return own[0] if len(own) == 1 else None

    def _roll(self, turn: Turn, voice: _Voice, terms: FreeTerms) -> FreeRolled:
        if turn.reader.role == "spectator":
            raise Refusal("forbidden", Text("見学者はダイスを振れません。", "Spectators cannot roll."))
        verdict = terms.roll_in(turn.game, turn.dice(terms, voice.to))
        return FreeRolled(
            to=voice.to,
            character=voice.character,
            name=voice.name,
            terms=terms,
            reading=verdict.reading,
            total=verdict.total,
            outcome=verdict.outcome,
            typed=None if self.text == terms.text else self.text,
            tab=voice.tab,
            color=voice.color,
        )

    def _resource_command(self, turn: Turn, text: str) -> tuple[Character, ResourceCommand] | None:
        layout, character = turn.game.layout, self._sheet_in_hand(turn)
        # The points' names are offered too, so that `:SP+5` is told why it cannot work.
        points = (layout.points.ja, layout.points.en, *layout.points_aliases) if layout.points else ()
        change = parse_resource(text, (*character.sheet.resources, *points) if character else points)
        if change is None:
            return None
        layout.check_resource(change.label)
        return (character, change) if character else None

    def _change_resource(self, turn: Turn, voice: _Voice, character: Character, change: ResourceCommand) -> Events:
        if voice.to and not character.hidden:
            problem = Text(
                "リソースの変更は全員に見えます。通常のタブから送ってください。",
                "Everyone sees a change to a resource, so send it in an open tab.",
            )
            raise Refusal("not_private", problem)
        terms = FreeTerms(text=change.expression, resource=change.label)
        if change.draws:
            rolled = self._roll(turn, replace(voice, to=GM_ONLY if character.hidden else None), terms)
            yield rolled
            amount = rolled.total or 0
        else:
            amount = terms.roll_in(turn.game, turn.dice(terms)).total or 0
        now = character.sheet.resources[change.label].value
        value = {"+": now + amount, "-": now - amount, "=": amount}[change.operator]
        yield from set_resource(character, change.label, value, typed(change.comment))


def _game_command(turn: Turn, voice: _Voice, text: str) -> Command | None:
    command = turn.game.typed(turn, text) if voice.to is None and voice.tab == "main" else None
    if command is None or turn.reader.role not in command.roles:
        return None
    # Reading it back holds it to the same limits as a command from a socket.
    return turn.game.vocabulary.command(to_builtins(command))
