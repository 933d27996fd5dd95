"""What each seat may start: requests and calls, gifts, after-effects and NPCs."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Fact
from takuroku_rules.fields import PURPOSE, attribute_field, usual_rivals, who_field
from takuroku_rules.games.steam import words
from takuroku_rules.games.steam.calls import (
    MAX_BONUS,
    USUAL_ADVANTAGE,
    CallCheck,
    CallEquals,
    CallOpposed,
    RequestCheck,
    request_of,
)
from takuroku_rules.games.steam.hot_soul import AFTER_EFFECT, DESPAIR, DescribeAfterEffect, GiveHotSoul, may_give
from takuroku_rules.games.steam.npc import MAX_AGE, DesignNpc
from takuroku_rules.games.steam.rules import DEGREES, PLAIN_DICE, most_dice
from takuroku_rules.games.steam.sheet import ATTRIBUTE_OPTIONS, MAX_LEVEL, MAX_SCORE, SKILLS, Approach
from takuroku_rules.offers import Action, Field, offer, options
from takuroku_rules.phrases import noted
from takuroku_rules.state import Character, Effect
from takuroku_rules.table.points import is_spare
from takuroku_rules.viewpoint import Viewpoint

USUAL_DIFFICULTY = DEGREES["normal"]
DIFFICULTY = Field(
    "difficulty", words.DIFFICULTY, "number", options((n, words.difficulty_words(n)) for n in DEGREES.values())
)
BONUS = Field("bonus", words.BONUS, "number", low=0, high=MAX_BONUS, hint=Text("道具など", "For tools and the like"))
ADVANTAGE = Field(
    "advantage", Text("有利の修正", "Its advantage"), "number", options(words.ADVANTAGES.items()), low=1, high=MAX_BONUS
)
_ATTRIBUTE = attribute_field(ATTRIBUTE_OPTIONS)
ABOUT_THE_SKILL = (
    _ATTRIBUTE,
    Field("specialist", Text("専門技能（未修得なら−4）", "A specialist skill (−4 if untrained)"), "flag", rare=True),
    Field(
        "field",
        Text("専門技能の分野", "Its field"),
        options=options((field.en, field) for field in (words.SCIENCE, words.ENGINEERING)),
        optional=True,
        rare=True,
    ),
)
_CALL = Text("判定を求める", "Call a check")
_FAVOURED = Field("favoured", Text("有利な側", "Has the advantage"), "choice", optional=True, rare=True)
_USUALLY = Text("空欄なら、有利な側に+{n}", "Left empty, a side that has it gets +{n}").fill(n=USUAL_ADVANTAGE)
_ITS_ADVANTAGE = replace(ADVANTAGE, hint=_USUALLY, optional=True, rare=True)


def actions(view: Viewpoint) -> Iterator[Action]:
    if view.is_gm:
        yield from _masters_actions(view)
        return
    own = view.own_characters()
    for character in own:
        for action in _players_actions(view, character, urgent=True):
            yield replace(action, label=noted(action.label, character.name)) if own[1:] else action


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if not view.is_gm:
        yield from _players_actions(view, character, urgent=False)
        return
    yield _call_check(view, [character])
    yield from _gift(view, character)
    for effect in view.state.effects_on(character.id, AFTER_EFFECT):
        yield _describe(view, effect)


def character_facts(view: Viewpoint, character: Character) -> Iterator[Fact]:
    most = most_dice(character.points)
    dice = Text("{least}〜{most}個", "{least} to {most}") if most > PLAIN_DICE else Text("{least}個", "{least}")
    yield Fact(Text("振れるダイス", "Dice"), dice.fill(least=PLAIN_DICE, most=most))
    sheet = character.sheet
    if bases := [view.term(s) + Text.of(f" {Approach(s).rating(sheet).base}") for s in sheet.rows("skills")]:
        yield Fact(Text("基本値", "Bases"), listed(bases))


def skill_field(view: Viewpoint, characters: Sequence[Character]) -> Field:
    """The characters' own skills first, then the attributes and the rest that the game knows."""
    own = (skill for character in characters for skill in character.sheet.rows("skills"))
    names = (*own, *(attribute.en for attribute in words.ATTRIBUTES.values()), *SKILLS.known)
    return Field("skill", Text("技能または能力値", "Skill or attribute"), options=view.term_options(names))


def _players_actions(view: Viewpoint, character: Character, *, urgent: bool) -> Iterator[Action]:
    """With `urgent`, a gift is offered only while someone is in Despair. The sheet always offers it."""
    if not request_of(view, character.id):
        request = RequestCheck(character.id, next(iter(character.sheet.rows("skills")), "Agility"))
        intent = replace(PURPOSE, label=Text("やりたいこと", "What you try to do"))
        label = Text("判定を申し出る", "Ask for a check")
        yield offer(label, request, intent, skill_field(view, [character]), primary=urgent)
    if not urgent or _despairing(view):
        yield from _gift(view, character)


def _masters_actions(view: Viewpoint) -> Iterator[Action]:
    characters, who = view.players_first(), who_field(view)
    if characters:
        yield replace(_call_check(view, view.party(), who), primary=True)
    if characters[1:]:
        yield _call_opposed(view, characters)
        yield _call_equals(view, characters, replace(who, low=2))
    for effect in view.state.effects.values():
        if effect.kind == AFTER_EFFECT and effect.label == words.AFTER_EFFECT:
            yield _describe(view, effect)
    yield _design_npc(view)


def _call_check(view: Viewpoint, characters: Sequence[Character], *who: Field) -> Action:
    call = CallCheck(tuple(character.id for character in characters), "Observation", difficulty=USUAL_DIFFICULTY)
    skill = skill_field(view, characters)
    return offer(_CALL, call, *who, skill, DIFFICULTY, PURPOSE, replace(BONUS, rare=True), *ABOUT_THE_SKILL)


def _call_opposed(view: Viewpoint, characters: Sequence[Character]) -> Action:
    skill, (active, passive) = skill_field(view, characters), usual_rivals(view)
    return offer(
        words.OPPOSED,
        CallOpposed(active, "Stealth", passive, "Observation", difficulty=USUAL_DIFFICULTY),
        Field("active", noted(words.ACTIVE, Text("仕掛ける側", "who acts")), "choice", view.character_options()),
        skill,
        Field("passive", noted(words.PASSIVE, Text("受ける側", "who resists")), "choice", view.character_options()),
        replace(
            skill, name="passive_skill", label=Text("受動側の技能または能力値", "Passive side's skill or attribute")
        ),
        DIFFICULTY,
        PURPOSE,
        replace(_FAVOURED, options=options([("active", words.ACTIVE), ("passive", words.PASSIVE)])),
        _ITS_ADVANTAGE,
        *ABOUT_THE_SKILL,
        replace(_ATTRIBUTE, name="passive_attribute", label=Text("受動側の能力値", "Passive side's attribute")),
    )


def _call_equals(view: Viewpoint, characters: Sequence[Character], who: Field) -> Action:
    return offer(
        words.AMONG_EQUALS,
        CallEquals(tuple(c.id for c in characters if not c.hidden)[:2], "Agility", difficulty=USUAL_DIFFICULTY),
        who,
        skill_field(view, characters),
        DIFFICULTY,
        PURPOSE,
        replace(_FAVOURED, options=view.character_options()),
        _ITS_ADVANTAGE,
        *ABOUT_THE_SKILL,
    )


def _despairing(view: Viewpoint) -> set[str]:
    return {effect.character for effect in view.state.effects.values() if effect.kind == DESPAIR}


def _gift(view: Viewpoint, giver: Character) -> Iterator[Action]:
    despairing = _despairing(view)
    receivers = [other for other in view.state.characters.values() if may_give(giver, other)]
    receivers.sort(key=lambda other: (other.hidden, other.id not in despairing, other.is_npc))
    if receivers and (view.is_gm or not is_spare(view.state, giver)):
        names = ((r.id, noted(r.name, words.DESPAIR) if r.id in despairing else r.name) for r in receivers)
        yield offer(
            Text("熱い魂を譲渡", "Give Hot Soul"),
            GiveHotSoul(giver.id, receivers[0].id, giver.points),
            Field("receiver", Text("譲る相手", "To"), "choice", options(names)),
            Field("points", Text("点数", "Points"), "number", low=1, high=giver.points),
        )


def _describe(view: Viewpoint, effect: Effect) -> Action:
    label = Text("{name}の後遺症を決める", "Describe {name}'s after-effect")
    return offer(
        label.fill(name=view.character(effect.character).name),
        DescribeAfterEffect(effect.id, ""),
        Field("description", effect.label),
        discreet=True,
    )


def _design_npc(view: Viewpoint) -> Action:
    skills = view.term_options(SKILLS.known)
    advised = Text("空欄なら目安のレベル", "Empty takes the advised level")
    return offer(
        Text("NPCを設計", "Design an NPC"),
        DesignNpc("NPC", "Observation", difficulty=USUAL_DIFFICULTY),
        Field("name", Text("名前", "Name")),
        Field("age", words.AGE, "number", low=0, high=MAX_AGE),
        Field("skill", Text("主な技能", "Main skill"), options=skills),
        Field("score", Text("その技能に使う能力値の高さ", "Its attribute's score"), "number", low=0, high=MAX_SCORE),
        replace(DIFFICULTY, label=Text("想定する難易度修正", "Difficulty it should manage")),
        Field("wanted_level", Text("目指す成功レベル", "Success level wanted"), "number"),
        Field("wanted_percent", Text("目指す成功率（%）", "Chance wanted (%)"), "number", low=1, high=100),
        Field("level", Text("技能レベル", "Skill level"), "number", low=0, high=MAX_LEVEL, hint=advised, optional=True),
        _ATTRIBUTE,
        Field("points", words.HOT_SOUL, "number", low=0, rare=True),
        Field("hidden", Text("シートを非公開にする", "Hide its sheet"), "flag", rare=True),
    )
