"""The table as one seat sees it now: sheets, open checks and what it may do."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from takuroku_events.log.audience import Reader
from takuroku_events.text import Text
from takuroku_projections.views.character_texts import texts_of
from takuroku_projections.views.part_cache import CachingViewpoint, PartCache
from takuroku_rules.catalogue import DiceSystem, system_called
from takuroku_rules.core.game import Game
from takuroku_rules.core.state import Character, Clock, Effect, Figure, Scene, Seat, Session, State
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Fact, Shown
from takuroku_rules.display.offers import Action, Card
from takuroku_rules.table import menu
from takuroku_rules.table.characters.stage import has_fallen, health_label
from takuroku_rules.table.fights.forms import attack_actions
from takuroku_rules.table.rounds import turn_order
from takuroku_rules.table.rulings.forms import dispute_card
from takuroku_rules.table.tabs import FIXED_TABS, all_tabs, tab_label


class EffectView(Shown, frozen=True):
    id: int
    label: Text
    rounds_left: int | None = None
    until: str = ""
    may_end: bool = False


class CharacterView(Shown, frozen=True):
    character: Character
    editable: bool = False
    health: str | None = None
    """The label of the resource that damage comes off."""
    fallen: bool = False
    facts: tuple[Fact, ...] = ()
    effects: tuple[EffectView, ...] = ()
    actions: dict[str, Action] = {}
    texts: str = ""
    """If the character's notes and palette are left out, their digest."""


class Tab(Shown, frozen=True):
    key: str
    label: Text
    writable: bool = False
    retired: bool = False
    fixed: bool = False
    """It cannot be renamed or retired."""


class TableView(Struct, frozen=True, kw_only=True, omit_defaults=True):
    title: str
    seats: dict[str, Seat]
    characters: dict[str, CharacterView]
    cards: dict[int, Card]
    """Open checks and disputes, by the `seq` that opened each."""
    order: tuple[str, ...]
    """The characters, by initiative."""
    figures: dict[str, Figure]
    """The NPCs on stage with hidden numbers. Only the GM has them in `characters` too."""
    turn_order: tuple[str, ...]
    """The characters and figures who are in the combat, or with no combat, all who are not backstage."""
    clock: Clock
    session: Session | None = None
    scene: Scene | None = None
    tabs: tuple[Tab, ...]
    house_rules: tuple[str, ...]
    system: DiceSystem | None = None
    spectators_talk: bool
    actions: dict[str, Action]
    """The game's own actions. A list would be sent whole whenever one of them changed."""
    attacks: dict[str, Action]
    """By the attacker, in turn order."""
    session_actions: tuple[Action, ...]
    clock_actions: tuple[Action, ...]
    restore_actions: tuple[Action, ...]


class Views:
    """The views of a state as it moves on. All spectators get the same one.

    What did not change is not computed again, and stays the same object, which makes it quick to patch. With
    `all_texts`, no notes or palette are left out: that is for a reader who has no server to ask.
    """

    def __init__(self, game: Game, *, all_texts: bool = False) -> None:
        self._cache, self._all_texts = PartCache(game), all_texts

    def of(self, state: State, reader: Reader) -> TableView:
        view = self._cache.viewpoint(state, reader)
        return replace(
            view.part(_the_rest), characters=view.part(_characters, self._all_texts), cards=view.part(_cards)
        )


def table_view(view: Viewpoint) -> TableView:
    """One view by itself."""
    return Views(view.game).of(view.state, view.reader)


def _the_rest(view: Viewpoint) -> TableView:
    """All but the characters and the cards, which are all that most commands change."""
    state, part = view.state, view.part
    return TableView(
        title=state.title,
        seats=state.seats,
        characters={},
        cards={},
        order=part(_order),
        figures=state.figures,
        turn_order=turn_order(view),
        clock=state.clock,
        session=state.session,
        scene=state.scene,
        tabs=part(_tabs),
        house_rules=state.house_rules,
        system=system_called(state.system) if state.system else None,
        spectators_talk=state.spectators_talk,
        actions=part(_game_actions),
        attacks=part(attack_actions),
        session_actions=part(_listed, menu.session_actions),
        clock_actions=part(_listed, menu.clock_actions),
        restore_actions=part(_listed, menu.restore_actions),
    )


def _listed(view: Viewpoint, actions: Callable[[Viewpoint], Iterator[Action]]) -> tuple[Action, ...]:
    return tuple(actions(view))


def _game_actions(view: Viewpoint) -> dict[str, Action]:
    return _by_type(menu.game_actions(view))


def _by_type(actions: Iterable[Action]) -> dict[str, Action]:
    """Keyed by the command's type, with a number from the second of a type on: `give`, `give 2`."""
    keyed: dict[str, Action] = {}
    counts: dict[str, int] = {}
    for action in actions:
        kind = action.command.__struct_config__.tag
        counts[kind] = count = counts.get(kind, 0) + 1
        keyed[kind if count == 1 else f"{kind} {count}"] = action
    return keyed


def _characters(view: CachingViewpoint, all_texts: bool) -> dict[str, CharacterView]:
    """A character looks the same to all who cannot act for it, so players start from an onlooker's."""
    if view.reader.role != "player":
        return {key: view.part(_character, key, all_texts) for key in view.state.characters}
    own = {each.id: view.part(_character, each.id, all_texts) for each in view.own_characters()}
    return view.onlooker().part(_characters, all_texts) | own


def _character(view: CachingViewpoint, key: str, all_texts: bool) -> CharacterView:
    character = view.whole_character(key)
    has_texts = all_texts or (view.owns(key) and not character.is_npc)
    return CharacterView(
        character if has_texts else replace(character, memo="", palette=""),
        editable=view.may_act_for(key),
        health=health_label(view.game.layout, character),
        fallen=has_fallen(view, character),
        facts=view.part(_facts, key),
        effects=tuple([_effect(view, effect) for effect in view.state.effects_on(key)]),
        actions=view.part(_character_actions, key),
        texts="" if has_texts else view.part(_digest_of_texts, key),
    )


def _facts(view: Viewpoint, key: str) -> tuple[Fact, ...]:
    return tuple(view.game.character_facts(view, view.character(key)))


def _character_actions(view: Viewpoint, key: str) -> dict[str, Action]:
    return _by_type(menu.character_actions(view, view.character(key)))


def _digest_of_texts(view: Viewpoint, key: str) -> str:
    return texts_of(view.character(key)).digest


def _cards(view: Viewpoint) -> dict[int, Card]:
    checks = {key: view.part(_check_card, key) for key in view.state.checks}
    return checks | {key: view.part(_dispute_card, key) for key in view.state.disputes}


def _check_card(view: Viewpoint, key: int) -> Card:
    return menu.check_card(view, view.state.checks[key])


def _dispute_card(view: Viewpoint, key: int) -> Card:
    return dispute_card(view, view.state.disputes[key])


def _order(view: Viewpoint) -> tuple[str, ...]:
    return tuple(each.id for each in sorted(view.state.characters.values(), key=lambda each: -each.initiative))


def _elapsed(view: Viewpoint) -> int:
    return view.state.clock.elapsed


def _effect(view: Viewpoint, effect: Effect) -> EffectView:
    rounds_left = None if effect.expires is None else effect.expires - view.derived(_elapsed)
    may_end = view.is_gm or (not effect.kind and view.owns(effect.character))
    return EffectView(effect.id, effect.label, rounds_left, effect.until, may_end)


def _tabs(view: Viewpoint) -> tuple[Tab, ...]:
    state = view.state

    def tab(key: str) -> Tab:
        retired = key in state.retired_tabs
        may_talk = view.reader.role != "spectator" or (key == "chatter" and state.spectators_talk)
        return Tab(key, tab_label(state, key), may_talk and not retired, retired, key in FIXED_TABS)

    return tuple(tab(key) for key in all_tabs(state) if key != "gm" or view.is_gm)
