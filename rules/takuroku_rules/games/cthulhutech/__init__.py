"""CthulhuTech, on the Framewerk rules."""

from takuroku_events.text import Text
from takuroku_rules.game import GameOf, HouseRule
from takuroku_rules.games.cthulhutech import cards, checks, commands, consequences, demo, events, sheet, words
from takuroku_rules.games.cthulhutech.quick import QuickTests
from takuroku_rules.sheet import Sheet


class CthulhuTech(GameOf[checks.SkillCheck]):
    name = "cthulhutech"
    title = Text("クトゥルフテック", "CthulhuTech")
    blurb = Text(
        "ゾロ目とストレートを狙う10面ダイスと、ドラマ・ポイント。",
        "Pools of d10 read for sets and straights, with Drama Points.",
    )
    gm_title = Text("ストーリーガイド", "Storyguide")
    version = 2
    modules = (checks, events, commands)
    layout = sheet.LAYOUT
    ready_made = sheet.READY_MADE
    house_rules = (HouseRule("allies_after_roll", words.ALLIES_AFTER_ROLL),)
    quick = QuickTests()
    quick_help = words.QUICK_HELP
    help = words.HELP

    actions = staticmethod(cards.actions)
    character_actions = staticmethod(cards.character_actions)
    card = staticmethod(cards.card)
    follow = staticmethod(consequences.follow)
    follow_correction = staticmethod(consequences.follow_correction)
    wind_up = staticmethod(consequences.wind_up)
    scene = staticmethod(demo.scene)

    def starting_points(self, sheet: Sheet, *, npc: bool) -> int:
        return 0 if npc else sheet.numbers["drama"]


GAME = CthulhuTech()
