"""The one loop that serves every command of every game."""

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from takuroku_events.audience import GM_ONLY, ONLOOKER, Reader
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.command import Command, Foreseeable
from takuroku_rules.event import CharacterEvent, Event, Events
from takuroku_rules.game import Game
from takuroku_rules.knowledge import Knowledge, evolve
from takuroku_rules.odds import Forecast
from takuroku_rules.state import State
from takuroku_rules.table.checks import CheckOpened
from takuroku_rules.table.fairness import RollFailed, SecretRollMade
from takuroku_rules.turn import Context, Turn
from takuroku_rules.viewpoint import Viewpoint


def decide(game: Game, knowledge: Knowledge, seat: str | None, command: Command, context: Context) -> list[Event]:
    """The events of `command`, sent by `seat` or, with None, by the host. There is at least one.

    It is decided on what that seat may read, so not even a refusal can give away a secret. Raises `Refusal`, but never
    once a die is drawn, and `DiceNeeded`. The caller adds the draw (`fairness.with_draw`). Safe to repeat.
    """
    reader = _permitted(knowledge, seat, command)
    turn = Turn(game, knowledge.of(reader), reader, context)
    try:
        events = _collect(turn, seat, command.decide(turn), context)
    except Refusal as refusal:
        if not (context.dice and context.dice.drawn and turn.drawing):
            raise
        # A refusal that depended on the dice would let a player probe a seed.
        terms, to = turn.drawing
        failed = RollFailed(to=to, terms=Raw(msgspec.json.encode(terms)), problem=refusal.text)
        events = _collect(Turn(game, knowledge.of(reader), reader, context), seat, iter([failed]), context)
    if not events:
        raise Refusal("no_change", Text("すでにそうなっています。", "That is already so."))
    recorded, version = Raw(msgspec.json.encode(command)), turn.version
    events[0] = replace(events[0], command=recorded, seq=context.seq, rules=version.table, game_rules=version.game)
    return events


def forecast(game: Game, knowledge: Knowledge, seat: str, command: Command) -> tuple[Forecast, ...]:
    """The odds of `command`, from nothing but what `seat` may read."""
    reader = _permitted(knowledge, seat, command)
    return command.forecast(Viewpoint(game, knowledge.of(reader), reader)) if isinstance(command, Foreseeable) else ()


def _permitted(knowledge: Knowledge, seat: str | None, command: Command) -> Reader:
    if seat is None and "host" in command.roles:
        return ONLOOKER
    seated = knowledge.public.seats.get(seat or "")
    if seated is None or seated.removed:
        raise Refusal("unknown_seat", Text("この卓に席がありません。", "You have no seat at this table."))
    if seated.role not in command.roles:
        if "player" in command.roles:
            raise Refusal("forbidden", Text("見学者にはできません。", "Spectators cannot do that."))
        raise Refusal("forbidden", Text("GMだけができる操作です。", "Only the GM can do that."))
    return seated.reader


def _consequences(turn: Turn, before: State) -> Events:
    now = turn.state
    if now.checks is before.checks and now.characters is before.characters and now.effects is before.effects:
        return
    for key, character in () if now.characters is before.characters else now.characters.items():
        if before.characters.get(key) is not character:
            yield from turn.game.follow_character(turn, turn.character(key))
    for check in now.checks:
        if check in turn.state.checks:
            yield from turn.state.checks[check].follow(turn)


def _collect(turn: Turn, seat: str | None, events: Events, context: Context) -> list[Event]:
    """The events, and what follows from them. Each is taken before the command goes on to decide the next."""
    before, first = turn.state, next(events, None)
    if first is None:
        return []
    collected = [first := _take(turn, first, seat, None)]
    thread = first.thread or context.seq
    if (to := first.to) and context.dice and context.dice.drawn:
        quiet = to == GM_ONLY and turn.version.table > 1
        notice = SecretRollMade(roll=context.seq, aside=not (to.gm and to.seats), quiet=quiet)
        collected.append(_take(turn, notice, seat, thread))
    for event in events:
        collected.append(_take(turn, event, seat, thread))
    for event in () if turn.state is before else _consequences(turn, before):
        collected.append(_take(turn, event, seat, thread))
    return collected


def _take(turn: Turn, event: Event, seat: str | None, thread: int | None) -> Event:
    """Fill in what no command should have to remember, and evolve `turn.state`."""
    hidden = isinstance(event, CharacterEvent) and turn.state.characters[event.character].hidden
    event = replace(event, by=event.by or seat, to=GM_ONLY if hidden else event.to, thread=event.thread or thread)
    if isinstance(event, CheckOpened):
        event = event.under(turn.version)
    turn.state = evolve(turn.state, event)
    turn.seq += 1
    return event
