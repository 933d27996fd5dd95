"""The table's own actions, as offered to a seat. Talk and edits to a sheet have their own places in a client."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.core.check import Check, SoloCheck
from takuroku_rules.core.state import Character
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.offers import Action, Card, Field, Option, offer, options
from takuroku_rules.table.characters.effects import AddEffect
from takuroku_rules.table.characters.hidden_npcs import guarded
from takuroku_rules.table.characters.npcs import DuplicateCharacter, PlaceCharacter
from takuroku_rules.table.characters.points import SetPoints
from takuroku_rules.table.characters.removal import RemoveCharacter, RestoreCharacter
from takuroku_rules.table.characters.roster import GiveCharacter, ShowCharacter
from takuroku_rules.table.characters.stage import Place, place_of
from takuroku_rules.table.chat.reveals import OpenSecretRolls
from takuroku_rules.table.checks import CloseCheck, takes_part
from takuroku_rules.table.fights.exchanges import Exchange
from takuroku_rules.table.fights.forms import answer_to, ask_actions, first_strike
from takuroku_rules.table.fights.hits import Hit
from takuroku_rules.table.fights.requests import CheckRequest
from takuroku_rules.table.fights.results import with_result_shown
from takuroku_rules.table.rounds import (
    ChooseFighters,
    EndCombat,
    NextRound,
    NextTurn,
    StartCombat,
    fighters_oldest_first,
)
from takuroku_rules.table.rulings.forms import REASON
from takuroku_rules.table.sessions import EndSession, StartSession
from takuroku_rules.table.turn_order import ShowTurnOrder, untold_order
from takuroku_rules.values.limits import MAX_PARTY

_MOST_NAMED = 10
_COPIES = options((count, str(count)) for count in range(1, 6))
_PLACES: dict[Place, Text] = {
    "stage": Text("数値を伏せて登場", "On stage, numbers hidden"),
    "backstage": Text("控えに下げる", "Send backstage"),
}
_ENTERS = Text(
    "{name}が登場します。名前と行動順は全員に見え、数値は伏せたままです。",
    "{name} comes on stage. Everyone will see its name and its place in the turn order, but no number.",
)
_UNITS = options([("rounds", Text("ラウンド", "rounds")), ("turns", Text("ターン", "turns"))])
_EFFECT_FIELDS = (
    Field("label", Text("効果", "Effect")),
    Field("duration", Text("持続", "Lasts"), "number", low=1, high=10_000, optional=True),
    Field("unit", Text("単位", "Unit"), "choice", _UNITS),
    Field("until", Text("終了条件", "Until"), optional=True, rare=True),
)


def session_actions(view: Viewpoint) -> Iterator[Action]:
    if not view.is_gm:
        return
    if view.state.session:
        end = offer(Text("セッションを終了", "End the session"), EndSession(), confirm=True)
        yield _asking_first(view, end, ends_rounds=True)
        return
    title = Field("title", Text("タイトル", "Title"), optional=True)
    yield offer(Text("セッションを開始", "Start a session"), StartSession(), title, primary=True)
    for session in view.state.sessions[-1:]:
        if session.secret_rolls:
            label = Text("第{n}回のシークレットダイスを公開", "Open session {n}'s secret rolls").fill(n=session.number)
            yield offer(label, OpenSecretRolls(session.number), confirm=True)


def clock_actions(view: Viewpoint) -> Iterator[Action]:
    if not view.is_gm:
        return
    clock = view.state.clock
    if clock.combat and (order := untold_order(view.state)):
        yield offer(Text("新しい行動順を伝える", "Show the new turn order"), ShowTurnOrder(order), primary=True)
    if not clock.combat:
        yield view.part(_choosing_fighters, Text("戦闘開始", "Start combat"), StartCombat)
    next_round = offer(Text("次のラウンド", "Next round"), NextRound(clock.elapsed), primary=clock.combat)
    yield _asking_first(view, next_round, ends_rounds=False)
    if clock.combat:
        if view.state.characters:
            yield view.part(_choosing_fighters, Text("戦闘の参加者", "Who fights"), ChooseFighters)
        yield _asking_first(view, offer(Text("戦闘終了", "End combat"), EndCombat()), ends_rounds=True)
    else:
        next_turn = offer(Text("1ターン（10分）進める", "Pass a turn (10 min)"), NextTurn(clock.elapsed))
        yield _asking_first(view, next_turn, ends_rounds=False)


def _choosing_fighters(view: Viewpoint, label: Text, kind: type[StartCombat | ChooseFighters]) -> Action:
    state = view.state
    if kind is StartCombat and not any(character.is_npc for character in state.characters.values()):
        return offer(label, StartCombat())
    choices = [
        Option(each.id, Text.of(each.name), shows=_ENTERS.fill(name=each.name))
        if place_of(state, each) == "backstage"
        else Option(each.id, Text.of(each.name))
        for each in view.players_first()
    ]
    who = Field("fighters", Text("戦う人", "Who is in the fight"), "choices", tuple(choices), low=1)
    return offer(label, kind(fighters_oldest_first(view)), who)


def restore_actions(view: Viewpoint) -> Iterator[Action]:
    """Latest first."""
    for removed in reversed(view.state.removed.values()) if view.is_gm else ():
        label = Text("{name}を戻す", "Bring {name} back").fill(name=removed.character.name)
        yield offer(label, RestoreCharacter(removed.character.id))


def game_actions(view: Viewpoint) -> tuple[Action, ...]:
    if view.reader.role == "spectator":
        return ()
    return (*guarded(view, view.game.actions(view)), *ask_actions(view))


def character_actions(view: Viewpoint, character: Character) -> tuple[Action, ...]:
    if not view.may_act_for(character.id):
        return ()
    return guarded(view, _character_actions(view, character), [character.id])


def _character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    yield from view.game.character_actions(view, character)
    yield from view.part(first_strike, character.id)
    yield view.part(_add_effect, character.id)
    if view.is_gm:
        yield from _gm_character_actions(view, character)
    if view.is_gm or not takes_part(view.state, character):
        yield offer(Text("退場させる", "Remove"), RemoveCharacter(character.id), confirm=True)


def check_card(view: Viewpoint, check: Check) -> Card:
    card = check.card(view) if isinstance(check, Hit | Exchange | CheckRequest) else view.game.card(view, check)
    if check.attack:
        card = with_result_shown(card, check.attack)
    if view.reader.role == "spectator":
        return replace(card, actions=(), my_turn=False)
    close = (offer(Text("判定を閉じる", "Close the check"), CloseCheck(check.id), rare=True),) if view.is_gm else ()
    answer = tuple(answer_to(view, check)) if isinstance(check, CheckRequest) else ()
    # These show nothing of a hidden NPC's sheet, so their buttons need no warning. A discreet one keeps its note.
    is_safe = isinstance(check, Hit | Exchange) or check.concealed
    noted = guarded(view, card.actions, check.characters())
    actions = [new if old.discreet or not is_safe else old for old, new in zip(card.actions, noted, strict=True)]
    return replace(card, actions=(*answer, *actions, *close), my_turn=card.my_turn or bool(answer))


def _asking_first(view: Viewpoint, action: Action, *, ends_rounds: bool) -> Action:
    """Makes a clock action ask for confirmation if it would end an effect or a player's choice."""
    lost = [what for check in view.state.checks_of(SoloCheck) if (what := check.lost_with_the_round(view))]
    if ends_rounds:
        counted = (effect for effect in view.state.effects.values() if effect.ends_with == "combat" and effect.expires)
        lost += [_effect_of(view, effect.character, effect.label) for effect in islice(counted, _MOST_NAMED + 1)]
    if not lost:
        return action
    shown = listed(lost[:_MOST_NAMED]) + Text.of("…" if lost[_MOST_NAMED:] else "")
    return replace(action, confirm=True, shows=Text("{lost}が終了します。", "This ends {lost}.").fill(lost=shown))


def _add_effect(view: Viewpoint, character: str) -> Action:
    fields = list(_EFFECT_FIELDS)
    mine = view.state.effects_to_depend_on(character)
    if running := options((effect.id, _effect_of(view, effect.character, effect.label)) for effect in mine):
        fields.append(
            Field("depends_on", Text("同時に終わる効果", "Ends together with"), "choice", running, optional=True)
        )
    return offer(Text("効果を追加", "Add an effect"), AddEffect(character, ""), *fields, discreet=True)


def _effect_of(view: Viewpoint, character: str, label: Text) -> Text:
    return Text("{label}（{name}）", "{label} ({name})").fill(label=label, name=view.character(character).name)


def _gm_character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if points := view.game.layout.points:
        label = Text("{points}を設定", "Set {points}").fill(points=points)
        amount = Field("points", points, "number", low=0)
        yield offer(label, SetPoints(character.id, character.points, ""), amount, REASON, discreet=True)
    if character.is_npc:
        copies = Field("copies", Text("増やす数", "How many more"), "number", _COPIES, low=1, high=MAX_PARTY)
        yield offer(Text("複製する", "Duplicate"), DuplicateCharacter(character.id, 2), copies, discreet=True)
        place = place_of(view.state, character)
        for other, label in _PLACES.items():
            if other != place:
                yield offer(label, PlaceCharacter(character.id, other))
    if character.hidden:
        yield offer(Text("シートを公開", "Show the sheet to all"), ShowCharacter(character.id), confirm=True)
        return
    seats = options((s.id, s.name) for s in view.state.seats.values() if s.role != "spectator" and not s.removed)
    owner = Field(
        "owner",
        Text("担当者", "Player"),
        "choice",
        seats,
        hint=Text("空欄ならNPC", "Empty makes it an NPC"),
        optional=True,
    )
    yield offer(Text("担当者を変更", "Change its player"), GiveCharacter(character.id), owner)
