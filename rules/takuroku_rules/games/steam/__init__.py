"""蒸気爆発野郎！, a steam-age adventure game in which heroes stake their Hot Soul on extra dice."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Action, Character, Text, Viewpoint

from . import calls, checks, commands, demo, events, sheet, words
from .extras import hot_soul, npc, requests
from .extras.hot_soul import AFTER_EFFECT
from .quick import QuickChecks
from .rules import STARTING_HOT_SOUL
from .terms import DESPAIR_FAILS


class Steam(kit.GameOf[requests.Request | checks.SuccessCheck]):
    name = "steam"
    title = Text("蒸気爆発野郎！", "Jōki Bakuhatsu Yarō!")
    blurb = Text(
        "熱い魂でダイスを増やす蒸気活劇。1が2つ出れば絶望。",
        "Steam-age adventure. Hot Soul adds dice, and two 1s bring Despair.",
    )
    gm_title = Text("マスター", "Master")
    version = 2
    modules = (events, checks, calls, commands, hot_soul, npc, requests)
    layout = sheet.LAYOUT
    ready_made = sheet.READY_MADE
    house_rules = (kit.HouseRule(DESPAIR_FAILS, words.DESPAIR_FAILS),)
    quick = QuickChecks()
    quick_help = words.QUICK_HELP
    help = words.HELP
    character_facts = staticmethod(sheet.character_facts)
    follow_character = staticmethod(hot_soul.recover)
    scene = staticmethod(demo.scene)

    def starting_points(self, sheet: kit.Sheet, *, npc: bool) -> int:
        return 0 if npc else STARTING_HOT_SOUL

    def would_end(self, view: Viewpoint, event: kit.Event, effect: kit.Effect) -> bool:
        return hot_soul.ends_despair(event, effect) or super().would_end(view, event, effect)

    def actions(self, view: Viewpoint) -> Iterator[Action]:
        if view.is_gm:
            yield from (*calls.actions(view), *hot_soul.undescribed(view), npc.design_form(view))
            return
        # The sheet always offers a gift. Here it is offered only while someone is in Despair.
        own, is_needed = view.own_characters(), bool(hot_soul.despairing(view))
        for character in own:
            gift = hot_soul.gift(view, character) if is_needed else ()
            for action in (*requests.ask(view, character, primary=True), *gift):
                yield replace(action, label=kit.noted(action.label, character.name)) if own[1:] else action

    def character_actions(self, view: Viewpoint, character: Character) -> Iterator[Action]:
        yield from [calls.call_form(view, [character])] if view.is_gm else requests.ask(view, character)
        yield from hot_soul.gift(view, character)
        for effect in view.state.effects_on(character.id, AFTER_EFFECT) if view.is_gm else ():
            yield hot_soul.describe_form(view, effect)


GAME = Steam()
