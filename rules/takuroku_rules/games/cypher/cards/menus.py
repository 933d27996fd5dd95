"""What a seat can start: the GM's calls, and what each character can do."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import Fact
from takuroku_rules.fields import PURPOSE, usual_rivals, who_field
from takuroku_rules.games.cypher import tarot, words
from takuroku_rules.games.cypher.cards import fields
from takuroku_rules.games.cypher.cards.open_checks import avoidance
from takuroku_rules.games.cypher.checks import castings
from takuroku_rules.games.cypher.commands.calls import (
    CallCheck,
    CallContest,
    CallLuck,
    CallResistance,
    CallSpellResistance,
    Contestant,
)
from takuroku_rules.games.cypher.commands.growth import (
    MAX_PRICE,
    Award,
    DrawOwnCards,
    RequestSkill,
    cards_to_draw,
    plus_one_cost,
)
from takuroku_rules.games.cypher.commands.miracles import DealDamage, DeclareFall, UseHeroism, Wake, avoidable_fall
from takuroku_rules.games.cypher.conditions import ASLEEP, DOWN, condition_of
from takuroku_rules.games.cypher.rules import HEROISM_LEVELS, MIRACLE_COST
from takuroku_rules.games.cypher.sheet import MAX_LEVEL, SKILLS, VITALS, Approach
from takuroku_rules.limits import MAX_PARTY
from takuroku_rules.offers import Action, Field, offer, options
from takuroku_rules.sheet import Resource
from takuroku_rules.state import Character
from takuroku_rules.viewpoint import Viewpoint

USUAL_TARGET = 10
USUAL_LUCK = 3
_MODIFIERS = (replace(fields.MODIFIER, rare=True), replace(fields.MODIFIER_FOR, rare=True))
_DAMAGE = (
    Field("amount", Text("点数", "Amount"), "number", low=1),
    Field("resource", Text("減らすもの", "Taken from"), "choice", options((v, v) for v in VITALS), rare=True),
)


def actions(view: Viewpoint) -> Iterator[Action]:
    characters = view.players_first()
    if not view.is_gm or not characters:
        return
    party = view.party()
    standing = [character for character in party if not condition_of(view.state, character.id, *DOWN)] or party
    who = replace(who_field(view), label=Text("対象", "Who"))
    yield replace(_call_check(view, standing, who), primary=True)
    if len(characters) > 1:
        yield _call_contest(view, characters)
    yield from _call_resistances(view, party, who)
    yield _call_luck(view, party, who)
    area = DealDamage(_ids(party), 1, area=True)
    yield offer(Text("範囲攻撃のダメージ", "Deal area damage"), area, who, *_DAMAGE, discreet=True)
    yield from _declare_fall(view, characters)
    yield offer(
        Text("経験点とSPを与える", "Award experience and SP"),
        Award(_ids(party), skill_points=1),
        who,
        Field("experience", words.EXPERIENCE, "number", low=0),
        Field("skill_points", words.SKILL_POINTS, "number", low=0, high=MAX_PRICE),
        Field("reason", Text("理由", "Reason"), optional=True),
        discreet=True,
    )


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if view.is_gm:
        yield _call_check(view, [character])
        yield offer(Text("ダメージ", "Deal damage"), DealDamage((character.id,), 1), *_DAMAGE, discreet=True)
    if cards_to_draw(character, plus_one=False):
        yield offer(Text("3カードを引く", "Draw the three cards"), DrawOwnCards(character.id), primary=not view.is_gm)
    if cards_to_draw(character, plus_one=True) and character.points >= (price := plus_one_cost(character)):
        label, cost = Text("プラスワンを引く", "Draw a plus-one"), Text.of(f"{price} SP") if price else None
        yield offer(label, DrawOwnCards(character.id, plus_one=True), cost=cost, confirm=True)
    if character.points >= MIRACLE_COST:
        yield offer(words.HEROISM, UseHeroism(character.id), cost=words.ONE_POINT)
        if not character.hidden:
            yield _request_skill(view, character)
        elif fall := avoidable_fall(view, character):
            yield avoidance(character.id, fall)
    if view.is_gm:
        yield from _wake(view, character)


def character_facts(view: Viewpoint, character: Character) -> Iterator[Fact]:
    if condition_of(view.state, character.id, "heroism"):
        level = character.sheet.numbers["level"] + HEROISM_LEVELS
        yield Fact.of(Text("ヒロイズム中のレベル", "Level with Heroism"), level)
    for skill in character.sheet.rows(SKILLS.key):
        label = Text("〈{skill}〉の判定値", "{skill} check").fill(skill=view.term(skill))
        yield Fact.of(label, f"{Approach(skill).rating(view.state, character).value:+}")


def _ids(characters: list[Character]) -> tuple[str, ...]:
    return tuple(character.id for character in characters)


def _call_check(view: Viewpoint, characters: list[Character], *who: Field) -> Action:
    action = offer(
        Text("判定を求める", "Call a check"),
        CallCheck(_ids(characters), "Perception"),
        *who,
        fields.using_field(view, characters),
        replace(
            fields.TARGET, hint=Text("空欄なら達成値だけ（呪文など）", "Empty asks for the total alone, as for a spell")
        ),
        PURPOSE,
        *_MODIFIERS,
        fields.ATTRIBUTE,
    )
    # The usual target is the form's and not the command's, so that emptying the field leaves none.
    filled = (replace(field, default=USUAL_TARGET) if field.name == "target" else field for field in action.fields)
    return replace(action, fields=tuple(filled))


def _call_contest(view: Viewpoint, characters: list[Character]) -> Action:
    """The form starts as a blow and a dodge in a combat, and otherwise as a race among the party."""
    attacker, defender = usual_rivals(view)
    strike = Contestant(attacker, "Sword"), Contestant(defender, "Dodge", passive=True)
    racers = sorted(characters, key=lambda c: c.hidden)[: max(2, len(view.player_characters()))][:MAX_PARTY]
    race = tuple(Contestant(character.id, "Agility") for character in racers)
    columns = (
        Field("character", Text("キャラクター", "Character"), "choice", view.character_options()),
        replace(fields.using_field(view, characters), default="Agility"),
        Field("passive", Text("受動側（同値で勝つ）", "Passive (wins a tie)"), "flag"),
        replace(fields.MODIFIER, rare=True),
        fields.ATTRIBUTE,
    )
    return offer(
        Text("競争判定", "Call a contest"),
        CallContest(strike if view.state.clock.combat else race),
        Field("sides", Text("参加者", "Sides"), "rows", columns=columns, low=2, high=MAX_PARTY),
        PURPOSE,
    )


def _call_resistances(view: Viewpoint, party: list[Character], who: Field) -> Iterator[Action]:
    yield offer(
        Text("抵抗判定", "Call a resistance"),
        CallResistance(_ids(party), USUAL_TARGET),
        who,
        Field("kind", Text("抵抗力", "Resistance"), "choice", options(words.RESISTANCES.items())),
        Field("strength", Text("強度", "Against a strength of"), "number", fields.TARGET.options),
        PURPOSE,
        *_MODIFIERS,
    )
    totals = {roll: side for roll, (_, side) in castings(view.state).items()}
    if not totals:
        return
    labels = (
        (roll, side.terms.heading(view, side.name) + Text.of(f" ＞ {side.total}")) for roll, side in totals.items()
    )
    latest = max(totals)
    caster = view.character(totals[latest].character)
    foes = [character for character in view.state.characters.values() if character.is_npc != caster.is_npc]
    yield offer(
        Text("呪文への抵抗判定", "Resist a spell"),
        CallSpellResistance(_ids(foes[:MAX_PARTY] or party), latest),
        Field("roll", Text("術者の判定", "The caster's check"), "choice", options(labels)),
        who,
        PURPOSE,
        *_MODIFIERS,
    )


def _call_luck(view: Viewpoint, party: list[Character], who: Field) -> Action:
    ready = [character for character in party if not cards_to_draw(character, plus_one=False)]
    deck = tarot.deck_size(view.state.house_rules)
    return offer(
        Text("運だめし", "Call for luck"),
        CallLuck(_ids(ready or party), USUAL_LUCK),
        who,
        Field("count", Text("引く枚数", "Cards to draw"), "number", low=1, high=deck),
        PURPOSE,
    )


def _request_skill(view: Viewpoint, character: Character) -> Action:
    skills = fields.skill_options(view, [character])
    return offer(
        Text("技能の習得・成長", "Buy or raise a skill"),
        RequestSkill(character.id, str(skills[0].value), 1),
        Field("skill", words.SKILL, "text", skills),
        replace(fields.PRICE, high=min(character.points, MAX_PRICE)),
        Field("levels", Text("上げるレベル数", "Levels to gain"), "number", low=1, high=MAX_LEVEL, rare=True),
        replace(fields.ATTRIBUTE, hint=Text("新しい技能の能力値", "For a new skill")),
    )


def _declare_fall(view: Viewpoint, characters: list[Character]) -> Iterator[Action]:
    """The form starts on whoever has the least HP."""
    living = [character for character in characters if not condition_of(view.state, character.id, "dead")]
    if not living:
        return
    weakest = min(living, key=lambda c: (c.hidden, c.sheet.resources.get("HP", Resource()).value))
    yield offer(
        Text("気絶・死亡を宣言", "Declare fainting or death"),
        DeclareFall(weakest.id, "death" if condition_of(view.state, weakest.id, *DOWN) else "faint"),
        Field("character", Text("対象", "Who"), "choice", options((c.id, c.name) for c in living)),
        Field("fall", Text("宣言", "Declare"), "choice", options(words.FALLS.items())),
        discreet=True,
    )


def _wake(view: Viewpoint, character: Character) -> Iterator[Action]:
    if condition_of(view.state, character.id, "dead"):
        return
    if condition_of(view.state, character.id, "unwakeable"):
        label = Text("熱血戦闘で目覚めさせる", "Wake for hot-blooded combat")
        yield offer(label, Wake(character.id, hot_blooded=True))
    elif condition_of(view.state, character.id, *ASLEEP):
        yield offer(Text("目覚めさせる", "Wake"), Wake(character.id), primary=True)
