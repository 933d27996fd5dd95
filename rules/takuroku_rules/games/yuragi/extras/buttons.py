"""The forms and buttons to submit powers, rule on them, choose dice and roll."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from takuroku_rules import kit
from takuroku_rules.kit import Action, Character, Field, Text, Viewpoint, offer

from .. import words
from ..calls import REASON
from ..checks import PowerCheck
from ..commands import LockChoice, RollCheck, RulePowers, SubmitPowers, Use, partners_powers
from ..odds import merit, sensible
from ..setup import Attempt, Choice
from ..sheet import Art, arts_of, held_powers

MOST_ARTS_AS_BUTTONS = 2
USUAL_MOST_DICE = 2
_HOW = Field("how", Text("どう使うか", "How it is used"))


def actions(view: Viewpoint, check: PowerCheck) -> Iterator[Action]:
    if check.stage == "choose":
        yield from _choosing(view, check)
        return
    if view.is_gm:
        for side in check.sides:
            if side.submitted and not side.ruled:
                yield from _rulings(view, check, side)
    everyone = check.characters() or [str(option.value) for option in view.character_options()]
    for character in [view.character(key) for key in everyone if view.may_act_for(key)][: kit.MAX_PARTY]:
        side = check.place_for(character.id, character.name)
        if not side.ruled:
            yield _submission(view, check, side, character)


def _whose(view: Viewpoint, side: Attempt) -> Text:
    named = view.is_gm or len(view.own_characters()) > 1
    return kit.for_character(side.name) if named else Text.of("")


def _submission(view: Viewpoint, check: PowerCheck, side: Attempt, character: Character) -> Action:
    held, partners = held_powers(view.state, character), partners_powers(view, check, side)
    most = min(len(held), side.cap + sum(held.values()))
    earlier = side.powers or check.drafts.get(character.id, ())
    uses = [Use(p.name, p.how, p.combined_with if p.combined_with in partners else None) for p in earlier]
    tokens = min(side.cap, character.points)
    kept = [use for use in uses if use.power in held]
    # A void takes back the powers that were bought for its check.
    bought = [use for use, p in zip(uses, earlier, strict=True) if p.source == "bought" and p.name not in held]
    if not (kept or bought or character.hidden):
        kept = [Use(name) for name in held][:1]
    command = SubmitPowers(check.id, character.id, side.revision, tuple(kept[:most]), tuple(bought[:tokens]))
    fields = _submission_fields(view, held, partners, most, tokens)
    if side.submitted:
        return offer(Text("提出し直す", "Submit again") + _whose(view, side), command, *fields, rare=True)
    # A task that is open to all is meant for the players, so the button is not highlighted for an NPC.
    mine = view.owns(character.id) and bool(check.sides or not view.is_gm)
    return offer(
        Text("呪力を提出", "Submit powers") + _whose(view, side), command, *fields, primary=mine, rare=not mine
    )


def _submission_fields(
    view: Viewpoint, held: dict[str, bool], partners: dict[str, str], most: int, tokens: int
) -> list[Field]:
    columns = [_HOW]
    if partners:
        theirs = kit.options((name, view.term(name) + kit.aside(whose)) for name, whose in partners.items())
        columns.append(Field("combined_with", Text("連携する呪力", "Combined with"), "choice", theirs, optional=True))
    fields = []
    if most:
        free = kit.aside(Text("一時呪力・上限外", "temporary, outside the cap"))
        mine = kit.options((name, view.term(name) + free if held[name] else view.term(name)) for name in held)
        power = Field("power", words.POWER, "choice", mine)
        label = Text("提出する呪力（{most}個まで）", "Powers to use (up to {most})").fill(most=most)
        worth = Text("1個につき、固定値2かダイス1個になります", "Each is worth a flat 2 or one die")
        fields.append(Field("powers", label, "rows", columns=(power, *columns), low=0, high=most, hint=worth))
    if tokens:
        label = Text("新しく習得する呪力（1つにつきトークン1）", "New powers, for a token each")
        new = (Field("power", words.POWER), *columns)
        fields.append(Field("bought", label, "rows", columns=new, low=0, high=tokens, optional=True, rare=bool(most)))
    return fields


def _rulings(view: Viewpoint, check: PowerCheck, side: Attempt) -> Iterator[Action]:
    ruling = RulePowers(check.id, side.character, side.revision)
    whose = _whose(view, side) if check.others(side) else Text.of("")
    yield offer(Text("すべて有効", "All valid") + whose, ruling, primary=True)
    if side.valid:
        rejected = Field(
            "rejected", Text("無効にする呪力", "Not valid"), "choices", view.term_options(side.valid), low=1
        )
        yield offer(Text("無効な呪力を選ぶ", "Reject some") + whose, ruling, rejected, REASON)


def _choosing(view: Viewpoint, check: PowerCheck) -> Iterator[Action]:
    mine = [side for side in check.sides if view.may_act_for(side.character)]
    if mine and all(side.choice for side in check.sides):
        roller = next((side for side in mine if view.owns(side.character)), mine[0])
        roll = RollCheck(check.id, roller.character, check.revision)
        yield offer(Text("ロール", "Roll"), roll, primary=view.owns(roller.character))
    for side in mine:
        if side.choice is None:
            yield from _choices(view, check, side, view.character(side.character))


def _choices(view: Viewpoint, check: PowerCheck, side: Attempt, character: Character) -> Iterator[Action]:
    """A button for each choice worth making, and a form for any other."""
    last = all(other.choice for other in check.others(side))
    command = partial(RollCheck if last else LockChoice, check.id, side.character, (check if last else side).revision)
    arts = [art for art in arts_of(character).values() if art.is_affordable(character)]
    fields = [Field("dice", Text("振るダイスの数", "Dice to roll"), "number", low=0, high=len(side.valid))]
    if arts:
        priced = kit.options((art.name, art.words() + kit.aside(art.price())) for art in arts)
        fields.append(Field("art", words.ART, "choice", priced, optional=True))
    if not view.owns(character.id):
        yield offer(Text("代わりに選ぶ", "Choose") + _whose(view, side), command(), *fields, rare=True)
        return
    choices = _worth_making(check, side, arts)
    if not last:
        # What is sensible depends on choices still to come.
        few = (Choice(dice) for dice in range(min(len(side.valid), USUAL_MOST_DICE) + 1))
        choices = list(dict.fromkeys((*choices, *few)))
    for choice in sorted(choices, key=lambda choice: (choice.art is not None, choice.dice)):
        verb = Text("{choice}で判定", "Roll {choice}" if choice.dice else "Take {choice}")
        label = (verb if last else Text("{choice}で確定", "Lock in {choice}")).fill(choice=side.hand(choice).choice())
        yield offer(
            label + _whose(view, side),
            command(choice.dice, choice.art.name if choice.art else None),
            cost=choice.art.price() if choice.art and choice.art.cost else None,
            primary=choice == choices[0],
        )
    yield offer(Text("ほかの選び方", "Choose otherwise") + _whose(view, side), command(), *fields, rare=True)


def _worth_making(check: PowerCheck, side: Attempt, arts: list[Art]) -> list[Choice]:
    """Each sensible number of dice, best first, then the best use of any art that would better the odds."""

    def ranked(art: Art | None) -> list[Choice]:
        odds = {dice: check.terms_if(side, Choice(dice, art)).odds() for dice in range(len(side.valid) + 1)}
        return [Choice(dice, art) for dice in sensible(odds)]

    def worth(choice: Choice) -> tuple[Fraction, Fraction]:
        return merit(check.terms_if(side, choice).odds())

    plain = ranked(None)
    strongest = sorted(arts, key=lambda art: -art.bonus)[:MOST_ARTS_AS_BUTTONS]
    with_art = (ranked(art)[0] for art in strongest)
    return [*plain, *(choice for choice in with_art if worth(choice) > worth(plain[0]))]
