"""What each seat sees of a request or a check, and may do about it."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import Fact
from takuroku_rules.games.steam import forms, words
from takuroku_rules.games.steam.calls import GrantRequest, RollTarget, WithdrawRequest
from takuroku_rules.games.steam.checks import Attempt, Request, SuccessCheck
from takuroku_rules.games.steam.commands import AdjustCheck, RollCheck, may_be_favoured
from takuroku_rules.games.steam.rules import PLAIN_DICE, most_dice, outcome_of
from takuroku_rules.games.steam.terms import dice_row
from takuroku_rules.offers import Action, Card, Field, Side, offer
from takuroku_rules.phrases import HOUSE_RULE, for_character, noted
from takuroku_rules.viewpoint import Viewpoint

MOST_DICE_ON_A_BUTTON = 7


def card(view: Viewpoint, check: Request | SuccessCheck) -> Card:
    return _request_card(view, check) if isinstance(check, Request) else _check_card(view, check)


def _request_card(view: Viewpoint, request: Request) -> Card:
    offered = []
    if view.is_gm:
        grant = GrantRequest(request.id, request.skill, difficulty=forms.USUAL_DIFFICULTY)
        skill = forms.skill_field(view, [view.character(request.character)])
        fields = (forms.DIFFICULTY, skill, replace(forms.BONUS, rare=True), *forms.ABOUT_THE_SKILL)
        offered.append(offer(Text("難易度を決めて振る", "Set and roll the target"), grant, *fields, primary=True))
    elif view.owns(request.character):
        offered.append(offer(Text("取り下げる", "Withdraw"), WithdrawRequest(request.id)))
    asked = Fact(Text("使う技能・能力値", "Wants to use"), view.term(request.skill))
    return Card(
        title=Text.of(request.title) if request.title else Text("判定の申し出", "A request for a check"),
        sides=(Side(name=request.name, character=request.character, facts=(asked,)),),
        waiting=request.waiting(view),
        my_turn=view.is_gm,
        actions=tuple(offered),
    )


def _check_card(view: Viewpoint, check: SuccessCheck) -> Card:
    due = check.due()
    offered = [action for side in due if view.may_act_for(side.character) for action in _rolls(view, check, side)]
    masters_turn = view.is_gm and check.target is None
    if masters_turn:
        offered.append(offer(Text("目標値を振る", "Roll the target"), RollTarget(check.id), primary=True))
    if view.is_gm:
        offered += [_adjust(view, check, side) for side in check.sides if check.may_adjust(side)]
    plain = check.ability + Text("判定", " check") if check.ability else Text("成功判定", "Check")
    kinds = {"plain": plain, "opposed": words.OPPOSED, "equals": words.AMONG_EQUALS}
    return Card(
        title=Text.of(check.title) if check.title else kinds[check.kind],
        facts=tuple(_stakes(view, check)),
        sides=tuple(_side(view, check, side) for side in check.sides),
        waiting=check.waiting(view),
        my_turn=masters_turn or any(view.owns(side.character) for side in due),
        actions=tuple(offered),
    )


def _stakes(view: Viewpoint, check: SuccessCheck) -> Iterator[Fact]:
    difficulty = words.difficulty_words(check.difficulty)
    if check.masters_dice is None:
        yield Fact(words.DIFFICULTY, difficulty)
    else:
        yield Fact(words.TARGET, Text.of(f"{check.target} = {check.masters_dice} + ") + difficulty)
    if check.kind == "opposed":
        yield Fact.of(Text("同値で勝つ側", "Wins a tie"), check.sides[1].name)
    if check.kind == "equals":
        yield Fact(Text("順位", "Ranking"), Text("成功レベルの高い順", "By success level"))
    if check.kind != "plain" and any(view.owns(s.character) and not check.is_passive(s) for s in check.due()):
        yield Fact(Text("ボタンの確率", "Odds shown"), words.ODDS_OF_WINNING)
    if check.despair_fails:
        yield Fact(HOUSE_RULE, words.DESPAIR_FAILS)


def _side(view: Viewpoint, check: SuccessCheck, side: Attempt) -> Side:
    """In a party's check a player sees only their own base, so that their buttons stay in sight on a phone."""
    is_anothers = check.kind == "plain" and len(check.sides) > 1 and not view.may_act_for(side.character)
    facts = [] if is_anothers else [Fact(side.base.ability, words.BASE + Text("", " ") + side.base.words())]
    if check.is_passive(side):
        active = check.sides[0]
        whose = Text("{name}の達成値", "{name}'s total").fill(name=active.name)
        facts.append(Fact(words.TARGET, noted(active.total, whose) if active.reading else whose))
    shown = Side(name=side.name, character=side.character, facts=tuple(facts))
    if (reading := side.reading) is None:
        return shown
    return replace(
        shown,
        facts=(*facts, Fact(words.LEVEL, words.banded(reading.level))),
        dice=(dice_row(reading),),
        total=side.total,
        outcome=outcome_of(reading.level),
    )


def _rolls(view: Viewpoint, check: SuccessCheck, side: Attempt) -> Iterator[Action]:
    """A button for each number of dice. The Master, rolling for a player, gets one form instead."""
    roll, most = RollCheck(check.id, side.character, side.revision), most_dice(view.character(side.character).points)
    own = view.owns(side.character)
    alone = not view.is_gm and sum(view.owns(other.character) for other in check.sides) == 1
    whose = Text.of("") if alone else for_character(side.name)
    on_buttons = min(most, MOST_DICE_ON_A_BUTTON) if own or most == PLAIN_DICE else 0
    for dice in range(PLAIN_DICE, on_buttons + 1):
        label = Text("{dice}個振る", "Roll {dice} dice").fill(dice=dice) + whose
        at_stake = Text("熱い魂を賭ける", "Hot Soul at stake") if dice > PLAIN_DICE else None
        yield offer(label, replace(roll, dice=dice), cost=at_stake, primary=own and dice == PLAIN_DICE, rare=not own)
    if most > on_buttons:
        least = max(PLAIN_DICE, on_buttons + 1)
        count = Field("dice", Text("ダイスの数", "How many dice"), "number", low=least, high=most)
        label = Text("もっと振る", "Roll more dice") if own else Text("代わりに振る", "Roll")
        yield offer(label + whose, replace(roll, dice=least), count, rare=not own)


def _adjust(view: Viewpoint, check: SuccessCheck, side: Attempt) -> Action:
    approach, base = side.approach, side.base
    adjust = AdjustCheck(check.id, side.character, side.revision, approach.skill, base.bonus, base.advantage)
    adjust = replace(adjust, attribute=approach.attribute, specialist=approach.specialist, field=approach.field)
    fields = [forms.skill_field(view, [view.character(side.character)]), forms.BONUS]
    if may_be_favoured(check, side):
        fields.append(replace(forms.ADVANTAGE, low=0))
    label = Text("条件を変更", "Adjust")
    label = noted(label, side.name) if check.sides[1:] else label
    return offer(label, adjust, *fields, *forms.ABOUT_THE_SKILL, rare=True)
