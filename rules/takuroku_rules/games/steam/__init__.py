"""蒸気爆発野郎！, a steam-age adventure game in which heroes stake their Hot Soul on extra dice."""

from takuroku_events.text import Text
from takuroku_rules.game import GameOf, HouseRule
from takuroku_rules.games.steam import (
    calls,
    cards,
    checks,
    commands,
    consequences,
    demo,
    events,
    forms,
    hot_soul,
    npc,
    sheet,
    verdicts,
    words,
)
from takuroku_rules.games.steam.quick import QuickChecks
from takuroku_rules.games.steam.rules import STARTING_HOT_SOUL
from takuroku_rules.games.steam.terms import DESPAIR_FAILS
from takuroku_rules.sheet import Sheet


class Steam(GameOf[checks.Request | checks.SuccessCheck]):
    name = "steam"
    title = Text("蒸気爆発野郎！", "Jōki Bakuhatsu Yarō!")
    blurb = Text(
        "熱い魂でダイスを増やす蒸気活劇。1が2つ出れば絶望。",
        "Steam-age adventure. Hot Soul adds dice, and two 1s bring Despair.",
    )
    gm_title = Text("マスター", "Master")
    version = 2
    modules = (checks, events, verdicts, calls, commands, hot_soul, npc)
    layout = sheet.LAYOUT
    ready_made = sheet.READY_MADE
    house_rules = (HouseRule(DESPAIR_FAILS, words.DESPAIR_FAILS),)
    quick = QuickChecks()
    quick_help = words.QUICK_HELP
    help = words.HELP

    actions = staticmethod(forms.actions)
    character_actions = staticmethod(forms.character_actions)
    character_facts = staticmethod(forms.character_facts)
    card = staticmethod(cards.card)
    follow = staticmethod(consequences.follow)
    follow_character = staticmethod(hot_soul.recover)
    follow_correction = staticmethod(consequences.follow_correction)
    wind_up = staticmethod(consequences.wind_up)
    scene = staticmethod(demo.scene)

    def starting_points(self, sheet: Sheet, *, npc: bool) -> int:
        return 0 if npc else STARTING_HOT_SOUL


GAME = Steam()
