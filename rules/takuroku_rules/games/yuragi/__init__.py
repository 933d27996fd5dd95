"""ゆらぎの神話TRPG, in which a check is a negotiation."""

from takuroku_events.text import Text
from takuroku_rules.game import GameOf, HouseRule
from takuroku_rules.games.yuragi import cards, checks, commands, consequences, demo, events, rules, sheet, words
from takuroku_rules.games.yuragi.quick import QuickChecks, typed
from takuroku_rules.sheet import Sheet


class Yuragi(GameOf[checks.PowerCheck | checks.PowerRequest]):
    name = "yuragi"
    title = Text("ゆらぎの神話TRPG", "Yuragi no Shinwa TRPG")
    blurb = Text(
        "呪力の使い方を語り、確実な2点か、1が怖いダイスかを選ぶ。",
        "Argue for your powers, then take a safe 2 or risk a die.",
    )
    gm_title = Text.of("SD")
    modules = (checks, *events.MODULES, *commands.MODULES)
    layout = sheet.LAYOUT
    ready_made = sheet.READY_MADE
    house_rules = (HouseRule(rules.TIE_IS_INTERMEDIATE, words.TIE_IS_INTERMEDIATE),)
    typed = staticmethod(typed)
    quick = QuickChecks()
    quick_help = words.QUICK_HELP
    help = words.HELP

    actions = staticmethod(cards.actions)
    character_actions = staticmethod(cards.character_actions)
    character_facts = staticmethod(cards.character_facts)
    card = staticmethod(cards.card)
    follow = staticmethod(consequences.follow)
    follow_correction = staticmethod(consequences.follow_correction)
    wind_up = staticmethod(consequences.wind_up)
    scene = staticmethod(demo.scene)

    def starting_points(self, sheet: Sheet, *, npc: bool) -> int:
        return 0 if npc else rules.STARTING_TOKENS


GAME = Yuragi()
