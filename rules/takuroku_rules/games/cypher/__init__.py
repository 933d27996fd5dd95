"""Cypher, the Japanese fantasy game."""

from takuroku_events.text import Text
from takuroku_rules.game import GameOf, HouseRule
from takuroku_rules.games.cypher import checks, commands, consequences, demo, events, sheet, words
from takuroku_rules.games.cypher.cards import menus, open_checks
from takuroku_rules.games.cypher.quick import QuickChecks
from takuroku_rules.games.cypher.ready_made import READY_MADE


class Cypher(GameOf[checks.CypherCheck]):
    name = "cypher"
    title = Text.of("Cypher")
    blurb = Text(
        "2D10Hの判定、タロットの運だめし、4つの奇跡で遊ぶファンタジー。",
        "Japanese fantasy, with the higher of two d10, tarot luck and four miracles.",
    )
    modules = (checks, *events.MODULES, *commands.MODULES)
    layout = sheet.LAYOUT
    ready_made = READY_MADE
    house_rules = (HouseRule("full_deck", words.FULL_DECK),)
    quick = QuickChecks()
    quick_help = words.QUICK_HELP
    help = words.HELP

    starting_points = staticmethod(sheet.starting_points)
    check_sheet = staticmethod(sheet.check_sheet)
    actions = staticmethod(menus.actions)
    character_actions = staticmethod(menus.character_actions)
    character_facts = staticmethod(menus.character_facts)
    card = staticmethod(open_checks.card)
    follow = staticmethod(consequences.follow)
    follow_correction = staticmethod(consequences.follow_correction)
    wind_up = staticmethod(consequences.wind_up)
    round_ended = staticmethod(consequences.round_ended)
    scene = staticmethod(demo.scene)


GAME = Cypher()
