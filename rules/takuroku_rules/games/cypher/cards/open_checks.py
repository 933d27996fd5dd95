"""The card of each kind of open check."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Fact
from takuroku_rules.games.cypher import words
from takuroku_rules.games.cypher.cards import fields
from takuroku_rules.games.cypher.checks import Attempt, Brink, CypherCheck, Purchase, Trial
from takuroku_rules.games.cypher.commands.attempts import DrawLuck, LetStand, RollCheck, RuleOnTie, UseAgain
from takuroku_rules.games.cypher.commands.calls import AdjustCheck
from takuroku_rules.games.cypher.commands.growth import AgreePurchase, DropPurchase, NamePrice
from takuroku_rules.games.cypher.commands.miracles import AcceptFall, AvoidDeath, AvoidFaint
from takuroku_rules.games.cypher.rules import MIRACLE_COST, Reading
from takuroku_rules.games.cypher.terms import DiceTerms, LuckTerms
from takuroku_rules.offers import Action, Card, Field, Option, Side, offer, options
from takuroku_rules.outcome import Outcome
from takuroku_rules.phrases import ATTRIBUTE, for_character
from takuroku_rules.viewpoint import Viewpoint

_MODES = {"2D10H": Text("2D10Hで振る", "Roll 2D10H"), "1D10": Text("乱数判定（1D10）", "Random check (1D10)")}
_AGAIN_OR_NOT = Text("1 SPでやり直すか、この結果で確定してください。", "Try again for 1 SP, or let the result stand.")
_AVOIDED = {
    "faint": Text("倒れずに済み、HPとMPは最低1。", "Still standing, with HP and MP of at least 1."),
    "death": Text(
        "気絶にとどまり、HPとMPは最低0。この戦闘中は目覚めません。",
        "Only unconscious, with HP and MP of at least 0, and no waking in this combat.",
    ),
}


def card(view: Viewpoint, check: CypherCheck) -> Card:
    match check:
        case Trial():
            return _trial(view, check)
        case Brink():
            return _brink(view, check)
        case Purchase():
            return _purchase(view, check)


def avoidance(character: str, fall: words.Fall) -> Action:
    command = AvoidDeath(character) if fall == "death" else AvoidFaint(character)
    return offer(words.AVOIDANCES[fall], command, cost=words.ONE_POINT, primary=True)


def _trial(view: Viewpoint, check: Trial) -> Card:
    """A decided check is folded away, except for a player who missed and can pay for Again."""
    terms, tied = check.sides[0].terms, bool(check.open_ties())
    if isinstance(terms, LuckTerms):
        kind = words.LUCK
        count = Text("{deck}枚から{count}枚", "{count} of {deck}").fill(count=terms.count, deck=terms.deck)
        facts = [Fact(Text("引く枚数", "Cards to draw"), count)]
    else:
        kind = words.CONTEST if check.is_contest else terms.subject(view) + Text("判定", " check")
        facts = [] if terms.target is None else [Fact(words.TARGET, terms.target_words())]
    if passive := [side.name for side in check.sides if side.passive]:
        facts.append(Fact(Text("同値で勝つ側", "Wins a tie"), listed(passive)))
    to_roll = any(view.owns(side.character) for side in check.sides if not side.result)
    tempted = any(_is_tempted(view, check, side) for side in check.sides)
    offered = [action for side in check.sides for action in _side_actions(view, check, side)]
    return Card(
        title=Text.of(terms.title) if terms.title else kind,
        facts=tuple(facts),
        sides=tuple(_side(view, check, side) for side in check.sides),
        waiting=_AGAIN_OR_NOT if tempted and check.rolled and not tied else check.waiting(view),
        my_turn=(tied and view.is_gm) or to_roll or tempted,
        actions=(*offered, *(_gm_actions(view, check) if view.is_gm else ())),
        resting=check.rolled and not tied and not tempted,
    )


def _outcome(check: Trial, side: Attempt) -> Outcome | None:
    if not check.ranked or side.fumbled:
        return side.result.outcome if side.result else None
    if side.character not in check.winners:
        return "failure"
    return "success" if len(check.winners) == 1 else "intermediate"


def _side(view: Viewpoint, check: Trial, side: Attempt) -> Side:
    facts, terms = list(side.terms.facts(view)), side.terms
    if check.ranked:
        facts.append(Fact.of(Text("順位", "Rank"), check.ranks()[side.character]))
    if terms.redoes:
        facts.append(Fact(Text("アゲインの前", "Before Again"), terms.redoes.words()))
    shown = Side(name=side.name, character=side.character, facts=tuple(facts), outcome=_outcome(check, side))
    if isinstance(side.reading, Reading):
        return replace(shown, dice=(side.reading.row(),), total=side.total)
    if side.reading and isinstance(terms, LuckTerms):
        return replace(shown, dice=(terms.hand.row(side.reading, terms.deck),))
    return shown


def _can_redo(view: Viewpoint, side: Attempt) -> bool:
    return side.redoable and view.may_act_for(side.character) and view.character(side.character).points >= MIRACLE_COST


def _is_tempted(view: Viewpoint, check: Trial, side: Attempt) -> bool:
    return view.owns(side.character) and _can_redo(view, side) and _outcome(check, side) in ("failure", "fumble")


def _side_actions(view: Viewpoint, check: Trial, side: Attempt) -> Iterator[Action]:
    if not view.may_act_for(side.character):
        return
    on_side, own = (check.id, side.character, side.revision), view.owns(side.character)
    plain = own and sum(map(view.may_act_for, check.characters())) == 1
    whose = Text.of("") if plain else for_character(side.name)
    if side.result:
        if _can_redo(view, side):
            yield offer(words.AGAIN + whose, UseAgain(*on_side), cost=words.ONE_POINT)
        if _is_tempted(view, check, side):
            yield offer(Text("この結果で確定", "Let it stand") + whose, LetStand(*on_side))
    elif isinstance(side.terms, LuckTerms):
        yield offer(Text("カードを引く", "Draw") + whose, DrawLuck(*on_side), primary=own, rare=not own)
    elif own:
        yield offer(_MODES["2D10H"] + whose, RollCheck(*on_side), primary=True)
        yield offer(_MODES["1D10"] + whose, RollCheck(*on_side, "1D10"))
    else:
        mode = Field("mode", Text("振り方", "How"), "choice", options(_MODES.items()))
        yield offer(Text("代わりに振る", "Roll") + whose, RollCheck(*on_side), mode, rare=True)


def _gm_actions(view: Viewpoint, check: Trial) -> Iterator[Action]:
    if check.open_ties():
        yield offer(Text("引き分けにする", "Call it a draw"), RuleOnTie(check.id), primary=True)
        yield offer(Text("振り直させる", "Order a new roll"), RuleOnTie(check.id, roll_again=True))
    unrolled = [(side, side.terms) for side in check.sides if not side.result and isinstance(side.terms, DiceTerms)]
    if not unrolled:
        return
    first, terms = unrolled[0]
    adjust = AdjustCheck(check.id, first.character, terms.modifier, terms.modifier_for)
    asked = [replace(fields.MODIFIER, optional=False), fields.MODIFIER_FOR]
    if check.is_contest:
        sides = tuple(
            Option(side.character, Text.of(side.name), {"modifier": now.modifier, "modifier_for": now.modifier_for})
            for side, now in unrolled
        )
        asked.insert(0, Field("character", Text("対象", "Who"), "choice", sides))
    elif not check.casting(view.state):
        adjust = replace(adjust, target=terms.target)
        asked.insert(0, fields.TARGET)
    yield offer(Text("条件を変更", "Adjust"), adjust, *asked, rare=True)


def _brink(view: Viewpoint, check: Brink) -> Card:
    accept = offer(Text("受け入れる", "Accept it"), AcceptFall(check.id), confirm=check.fall == "death")
    return Card(
        title=Text("{name}の{fall}", "{fall}: {name}").fill(name=check.name, fall=words.FALLS[check.fall]),
        facts=(Fact(words.AVOIDANCES[check.fall], _AVOIDED[check.fall]),),
        waiting=check.waiting(view),
        my_turn=view.owns(check.character),
        actions=(avoidance(check.character, check.fall), accept) if view.may_act_for(check.character) else (),
    )


def _purchase(view: Viewpoint, check: Purchase) -> Card:
    seen, price, own = (check.id, check.revision), Text.of(f"{check.price} SP"), view.owns(check.character)
    my_turn = own if check.priced_by_gm else view.is_gm
    offered = []
    if view.is_gm or my_turn:
        label = Text("この点数で支払う", "Pay this price") if check.priced_by_gm else Text("承認する", "Approve")
        offered.append(offer(label, AgreePurchase(*seen), cost=price, primary=my_turn))
    if view.is_gm:
        offered.append(offer(Text("点数を示す", "Name a price"), NamePrice(*seen, check.price), fields.PRICE))
    if view.may_act_for(check.character):
        label = Text("取り下げる", "Withdraw") if own else Text("却下する", "Decline")
        offered.append(offer(label, DropPurchase(*seen)))
    return Card(
        title=Text("{name}の{lesson}", "{name}'s {lesson}").fill(name=check.name, lesson=check.lesson.words(view)),
        facts=(
            Fact(ATTRIBUTE, words.ATTRIBUTES[check.lesson.attribute]),
            Fact(fields.PRICE.label, Text.of(check.price)),
        ),
        waiting=check.waiting(view),
        my_turn=my_turn,
        actions=tuple(offered),
    )
