"""Cypher, the Japanese fantasy game."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Action, Character, Text, Viewpoint

from . import calls, checks, commands, demo, events, sheet, words
from .conditions import ASLEEP
from .extras import falls, growth, heroism, purchases
from .extras.falls import Woken
from .extras.ready_made import READY_MADE
from .quick import QuickChecks


class Cypher(kit.GameOf[checks.Trial | falls.Brink | purchases.Purchase]):
    name = "cypher"
    title = Text.of("Cypher")
    blurb = Text(
        "2D10Hの判定、タロットの運だめし、4つの奇跡で遊ぶファンタジー。",
        "Japanese fantasy, with the higher of two d10, tarot luck and four miracles.",
    )
    version = 2
    modules = (events, checks, calls, commands, falls, growth, heroism, purchases)
    layout = sheet.LAYOUT
    points_unit = Text.of("SP")
    outcome_words = words.DICE_OUTCOMES
    ready_made = READY_MADE
    house_rules = (kit.HouseRule("full_deck", words.FULL_DECK),)
    quick = QuickChecks()
    quick_help = words.QUICK_HELP
    help = words.HELP
    starting_points = staticmethod(sheet.starting_points)
    check_sheet = staticmethod(sheet.check_sheet)
    character_facts = staticmethod(sheet.character_facts)
    scene = staticmethod(demo.scene)

    def would_end(self, view: Viewpoint, event: kit.Event, effect: kit.Effect) -> bool:
        wakes = isinstance(event, Woken) and event.character == effect.character and effect.kind in ASLEEP
        return wakes or super().would_end(view, event, effect)

    def actions(self, view: Viewpoint) -> Iterator[Action]:
        if view.is_gm and view.state.characters:
            who = replace(kit.who_field(view), label=Text("対象", "Who"))
            yield from (*calls.actions(view, who), *falls.actions(view, who), growth.award_form(view, who))

    def character_actions(self, view: Viewpoint, character: Character) -> Iterator[Action]:
        if view.is_gm:
            yield calls.call_form(view, [character])
        for extra in growth, heroism, purchases, falls:
            yield from extra.character_actions(view, character)


GAME = Cypher()
