"""The table as one seat sees it now: sheets, open checks and what it may do."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from takuroku_events.log.audience import Role
from takuroku_events.text import Text
from takuroku_rules.core.state import Character, Clock, Effect, Seat, Session
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Fact, Shown
from takuroku_rules.display.offers import Action, Card
from takuroku_rules.table import menu
from takuroku_rules.table.rulings.forms import dispute_card
from takuroku_rules.table.settings import USUAL_TABS


class EffectView(Shown, frozen=True):
    id: int
    label: Text
    rounds_left: int | None = None
    until: str = ""
    may_end: bool = False


class CharacterView(Shown, frozen=True):
    character: Character
    editable: bool = False
    facts: tuple[Fact, ...] = ()
    effects: tuple[EffectView, ...] = ()
    actions: tuple[Action, ...] = ()


class Tab(Shown, frozen=True):
    key: str
    label: Text
    writable: bool = False


class TableView(Struct, frozen=True):
    title: str
    seats: dict[str, Seat]
    characters: dict[str, CharacterView]
    cards: dict[int, Card]
    """Open checks and disputes, by the `seq` that opened each."""
    order: tuple[str, ...]
    """The characters, by initiative."""
    clock: Clock
    session: Session | None
    tabs: tuple[Tab, ...]
    house_rules: tuple[str, ...]
    spectators_talk: bool
    actions: tuple[Action, ...]
    """The game's own actions."""
    session_actions: tuple[Action, ...]
    clock_actions: tuple[Action, ...]


def table_view(view: Viewpoint, watched: dict[str, CharacterView] | None = None) -> TableView:
    """All spectators get the same view.

    A character looks the same to all who cannot act for it, so the views of one state may share a `watched` cache.
    """
    state, watched = view.state, {} if watched is None else watched

    def shown(character: Character) -> CharacterView:
        if view.may_act_for(character.id):
            return _character(view, character)
        if character.id not in watched:
            watched[character.id] = _character(view, character)
        return watched[character.id]

    cards = {key: menu.check_card(view, check) for key, check in state.checks.items()}
    cards |= {key: dispute_card(view, dispute) for key, dispute in state.disputes.items()}
    return TableView(
        title=state.title,
        seats=state.seats,
        characters={key: shown(character) for key, character in state.characters.items()},
        cards=cards,
        order=tuple(sorted(state.characters, key=lambda key: -state.characters[key].initiative)),
        clock=state.clock,
        session=state.session,
        tabs=_tabs(view.reader.role, state.tabs, spectators_talk=state.spectators_talk),
        house_rules=state.house_rules,
        spectators_talk=state.spectators_talk,
        actions=menu.game_actions(view),
        session_actions=tuple(menu.session_actions(view)),
        clock_actions=tuple(menu.clock_actions(view)),
    )


def patch(old: TableView, new: TableView) -> dict[str, Any]:
    """The fields that differ. A dict field holds only its changed keys, with None for a removed one."""
    changed: dict[str, Any] = {}
    for (field, before), after in zip(asdict(old).items(), asdict(new).values(), strict=True):
        if before is after:
            continue
        if isinstance(after, dict):
            gone = dict.fromkeys(before.keys() - after.keys())
            if keys := gone | {key: value for key, value in after.items() if before.get(key) != value}:
                changed[field] = keys
        elif before != after:
            changed[field] = after
    return changed


def _character(view: Viewpoint, character: Character) -> CharacterView:
    return CharacterView(
        character,
        editable=view.may_act_for(character.id),
        facts=tuple(view.game.character_facts(view, character)),
        effects=tuple(_effect(view, effect) for effect in view.state.effects_on(character.id)),
        actions=menu.character_actions(view, character),
    )


def _effect(view: Viewpoint, effect: Effect) -> EffectView:
    rounds_left = None if effect.expires is None else effect.expires - view.state.clock.elapsed
    may_end = view.is_gm or (not effect.kind and view.owns(effect.character))
    return EffectView(effect.id, effect.label, rounds_left, effect.until, may_end)


@lru_cache(maxsize=256)
def _tabs(role: Role, own: tuple[str, ...], *, spectators_talk: bool) -> tuple[Tab, ...]:
    labels = {key: label for key, label in USUAL_TABS.items() if key != "gm" or role == "gm"}
    labels |= {tab: Text.of(tab) for tab in own}
    return tuple(
        Tab(key, label, writable=role != "spectator" or (key == "chatter" and spectators_talk))
        for key, label in labels.items()
    )
