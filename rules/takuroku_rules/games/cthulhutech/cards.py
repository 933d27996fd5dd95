"""What each seat sees of a check, and may do now."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import Fact
from takuroku_rules.fields import PURPOSE, attribute_field, usual_rivals, who_field
from takuroku_rules.games.cthulhutech import words
from takuroku_rules.games.cthulhutech.checks import Attempt, SkillCheck
from takuroku_rules.games.cthulhutech.commands import (
    AcceptTest,
    AdjustTest,
    CallContest,
    CallTest,
    Pass,
    RefreshDramaPoints,
    RollTest,
    SpendDramaPoint,
)
from takuroku_rules.games.cthulhutech.rules import DEGREES
from takuroku_rules.games.cthulhutech.sheet import ATTRIBUTE_OPTIONS
from takuroku_rules.games.cthulhutech.terms import difficulty_words
from takuroku_rules.offers import Action, Card, Field, Option, Side, offer, options
from takuroku_rules.phrases import for_character
from takuroku_rules.state import Character
from takuroku_rules.viewpoint import Viewpoint

_DIFFICULTY = Field(
    "difficulty", words.DIFFICULTY, "number", options((usual, difficulty_words(usual)) for _, usual in DEGREES.values())
)
_SPECIALISED = Field("specialised", Text("特化を適用", "Its specialisation applies"), "flag")
_ADVANTAGE = Field("advantage", words.ADVANTAGE, "choice", options(words.ADVANTAGES.items()))
_ATTRIBUTE = attribute_field(ATTRIBUTE_OPTIONS)
_SAMPLE_TASKS = tuple(
    Option(task.en, task, {"skill": skill, "difficulty": DEGREES[degree][1]})
    for task, skill, degree in words.SAMPLE_TASKS
)


def actions(view: Viewpoint) -> Iterator[Action]:
    characters = view.players_first()
    if not view.is_gm or not characters:
        return
    yield replace(_call_test(view, Text("判定を求める", "Call a test"), view.party(), who_field(view)), primary=True)
    if len(characters) > 1:
        yield _call_contest(view, characters)
    if any(character.points < character.sheet.numbers["drama"] for character in view.player_characters()):
        yield offer(Text("ドラマ・ポイントを回復", "Refresh Drama Points"), RefreshDramaPoints(), confirm=True)


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if view.is_gm:
        yield _call_test(view, Text("判定を求める", "Call a test"), [character])


def card(view: Viewpoint, check: SkillCheck) -> Card:
    first = check.sides[0].terms
    if first.difficulty is None:
        kind = Text("対抗判定", "Contest")
        tie = Fact.of(Text("同値で勝つ側", "Wins a tie"), check.sides[1].name)
        facts = (tie if check.defended else Fact(Text("同値なら", "On a tie"), Text("引き分け", "A draw")),)
    else:
        kind = Text("〈{skill}〉判定", "{skill} test").fill(skill=view.term(first.rating.skill))
        facts = (Fact(words.DIFFICULTY, difficulty_words(first.difficulty)),)
    offered = [action for side in check.sides if not side.accepted for action in _side_actions(view, check, side)]
    must_pass = any(view.owns(character.id) for character in check.yet_to_pass(view))
    if must_pass:
        offered.append(
            offer(Text("パス（妨害しない）", "Pass"), Pass(check.id), primary=not any(a.primary for a in offered))
        )
    return Card(
        title=Text.of(check.title) if check.title else kind,
        facts=facts,
        sides=tuple(_side(view, side) for side in check.sides),
        waiting=check.waiting(view),
        my_turn=must_pass or any(view.owns(side.character) and not side.accepted for side in check.sides),
        actions=tuple(offered),
    )


def _side(view: Viewpoint, side: Attempt) -> Side:
    shown = Side(name=side.name, character=side.character, facts=side.terms.facts(view))
    if specialisation := _unused_specialisation(view, side):
        hint = Text("{name}（適用はストーリーガイドの判断）", "{name}, if the Storyguide applies it")
        return replace(shown, facts=(*shown.facts, Fact(words.SPECIALISATION, hint.fill(name=specialisation))))
    if side.reading is None:
        return shown
    dice = replace(side.reading.row(), label=words.READINGS[side.reading.how])
    return replace(shown, dice=(dice,), total=side.total, outcome=side.outcome)


def _unused_specialisation(view: Viewpoint, side: Attempt) -> str | None:
    """Its name and dice, for those who could bring it up before the roll."""
    if side.reading or side.approach.specialised or not view.may_act_for(side.character):
        return None
    row = view.character(side.character).sheet.rows("skills").get(side.approach.skill)
    if row and row["level"] and row["specialisation_dice"]:
        return f"{row['specialisation']} +{row['specialisation_dice']}D10".strip()
    return None


def _side_actions(view: Viewpoint, check: SkillCheck, side: Attempt) -> Iterator[Action]:
    on_side = check.id, side.character, side.revision
    own = view.owns(side.character)
    whose = Text.of("") if own and not view.is_gm else for_character(side.name)
    if view.may_act_for(side.character):
        if side.reading:
            yield offer(Text("この結果で確定", "Accept") + whose, AcceptTest(*on_side), primary=own, rare=not own)
        elif not side.terms.barred:
            yield offer(Text("ロール", "Roll") + whose, RollTest(*on_side), primary=own, rare=not own)
    more = (
        Text("半減ダイスを通常に", "Make it a full die")
        if side.terms.pool.halved
        else Text("ダイスを1個足す", "Add a die")
    )
    for spend, label in ((+1, more), (-1, Text("ダイスを1個減らす", "Remove a die"))):
        for payer in check.spenders(view, side, spend):
            # The GM can spend for an absent roller, but isn't offered every player's points on every card.
            if view.owns(payer.id) or (view.is_gm and payer.id == side.character):
                cost = words.ONE_POINT
                if payer.id != side.character and (view.is_gm or len(view.own_characters()) > 1):
                    cost = Text("{name}の1 DP", "1 DP from {name}").fill(name=payer.name)
                aimed = Text("（{name}）", " from {name}").fill(name=side.name) if spend < 0 else whose
                unusual = not view.owns(payer.id) or (spend > 0 and payer.is_npc != side.npc)
                spending = SpendDramaPoint(*on_side, payer.id, remove=spend < 0)
                yield offer(label + aimed, spending, cost=cost, rare=unusual, discreet=True)
    if view.is_gm and not side.reading:
        adjust = AdjustTest(*on_side, side.approach.specialised, side.terms.difficulty)
        if _unused_specialisation(view, side):
            yield offer(Text("特化を適用", "Apply the specialisation") + whose, replace(adjust, specialised=True))
        fields = [_SPECIALISED] if check.is_contest else [_DIFFICULTY, _SPECIALISED]
        if check.may_be_favoured(side):
            adjust = replace(adjust, advantage=side.terms.advantage)
            fields.append(replace(_ADVANTAGE, options=(Option(0, Text("なし", "None")), *_ADVANTAGE.options)))
        yield offer(
            Text("条件を変更", "Adjust") + (whose if check.is_contest else Text.of("")), adjust, *fields, rare=True
        )


def _skill_field(view: Viewpoint, name: str, characters: list[Character]) -> Field:
    """The characters' own skills first, then the feats and the rest that the game knows."""
    own = (skill for character in characters for skill in character.sheet.rows("skills"))
    known = [term.en for term in (*words.FEATS.values(), *words.SKILLS)]
    return Field(name, words.SKILL, "text", view.term_options((*own, *known)))


def _call_test(view: Viewpoint, label: Text, characters: list[Character], *who: Field) -> Action:
    return offer(
        label,
        CallTest(tuple(character.id for character in characters), "Observation", DEGREES["average"][1]),
        *who,
        _skill_field(view, "skill", characters),
        _DIFFICULTY,
        replace(PURPOSE, options=_SAMPLE_TASKS),
        replace(_SPECIALISED, rare=True),
        _ATTRIBUTE,
        Field("professional", words.PROFESSIONAL, "flag", rare=True),
    )


def _call_contest(view: Viewpoint, characters: list[Character]) -> Action:
    initiator, opponent = Text("仕掛ける側", "Initiator"), Text("相手", "Opponent")
    first, second = usual_rivals(view)
    return offer(
        Text("対抗判定", "Call a contest"),
        CallContest(first, "Stealth", second, "Observation"),
        Field("initiator", initiator, "choice", view.character_options()),
        _skill_field(view, "skill", characters),
        Field("opponent", opponent, "choice", view.character_options()),
        replace(_skill_field(view, "opponent_skill", characters), label=Text("相手の技能", "Opponent's skill")),
        PURPOSE,
        Field(
            "defended", Text("相手は防御側（同値で勝つ）", "The opponent defends, and wins a tie"), "flag", rare=True
        ),
        Field(
            "favoured",
            Text("優位な側", "Has the advantage"),
            "choice",
            options([("initiator", initiator), ("opponent", opponent)]),
            optional=True,
            rare=True,
        ),
        replace(
            _ADVANTAGE,
            hint=Text("指定なしなら、優位な側に+1", "With none, a side that has it gets +1"),
            optional=True,
            rare=True,
        ),
        _ATTRIBUTE,
        replace(_ATTRIBUTE, name="opponent_attribute", label=Text("相手の能力値", "Opponent's attribute")),
    )
