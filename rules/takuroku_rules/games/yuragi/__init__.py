"""ゆらぎの神話TRPG, in which a check is a negotiation."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from takuroku_rules import kit
from takuroku_rules.kit import Action, Character, Text, Viewpoint

from . import calls, checks, commands, demo, events, rules, sheet, stakes, words
from .extras import buttons, discussion, restating, temporary
from .quick import QuickChecks, typed


class Yuragi(kit.GameOf[checks.PowerCheck | temporary.PowerRequest]):
    name = "yuragi"
    title = Text("ゆらぎの神話TRPG", "Yuragi no Shinwa TRPG")
    blurb = Text(
        "呪力の使い方を語り、確実な2点か、1が怖いダイスかを選ぶ。",
        "Argue for your powers, then take a safe 2 or risk a die.",
    )
    gm_title = Text.of("SD")
    version = 2
    modules = (events, checks, calls, commands, discussion, restating, temporary)
    layout = sheet.LAYOUT
    outcome_words = words.OUTCOMES
    ready_made = sheet.READY_MADE
    house_rules = (kit.HouseRule(rules.TIE_IS_INTERMEDIATE, words.TIE_IS_INTERMEDIATE),)
    typed = staticmethod(typed)
    quick = QuickChecks()
    quick_help = words.QUICK_HELP
    help = words.HELP
    actions = staticmethod(calls.actions)
    character_facts = staticmethod(sheet.character_facts)
    scene = staticmethod(demo.scene)

    def starting_points(self, sheet: kit.Sheet, *, npc: bool) -> int:
        return 0 if npc else rules.STARTING_TOKENS

    def would_end(self, view: Viewpoint, event: kit.Event, effect: kit.Effect) -> bool:
        return stakes.would_end(view, event, effect) or super().would_end(view, event, effect)

    def character_actions(self, view: Viewpoint, character: Character) -> Iterator[Action]:
        return chain(calls.character_actions(view, character), temporary.character_actions(view, character))

    def card(self, view: Viewpoint, check: checks.PowerCheck | temporary.PowerRequest) -> kit.Card:
        if isinstance(check, temporary.PowerRequest):
            return check.card(view)
        if check.result:
            offered = tuple(calls.narration(check)) if view.is_gm else ()
        else:
            offered = (*buttons.actions(view, check), *discussion.actions(view, check))
        return replace(check.card(view), actions=offered, my_turn=any(action.primary for action in offered))


GAME = Yuragi()
