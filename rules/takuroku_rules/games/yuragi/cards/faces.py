"""The cards themselves: what is at stake, who has put in what, and whose turn it is."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.display import DiceRow, Fact
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.cards import discussion, powers, tasks, temporary
from takuroku_rules.games.yuragi.checks import REQUEST_WORDS, Attempt, Power, PowerCheck, PowerRequest
from takuroku_rules.games.yuragi.rules import shown
from takuroku_rules.offers import Card, Side
from takuroku_rules.phrases import HOUSE_RULE, aside
from takuroku_rules.viewpoint import Viewpoint

_DISCUSSION = {"warned": Text("まもなく打ち切り", "Closing soon"), "closed": Text("打ち切り", "Closed")}
_STRUCK = {"rejected": Text("✗ 無効：", "✗ Rejected: "), "lapsed": Text("✗ 喪失：", "✗ Lost: ")}


def card(view: Viewpoint, check: PowerCheck | PowerRequest) -> Card:
    if isinstance(check, PowerRequest):
        return temporary.request_card(view, check)
    if check.result:
        offered = list(tasks.narration(check)) if view.is_gm else []
    else:
        offered = [*powers.actions(view, check), *discussion.actions(view, check)]
    title = check.setup.task.title
    return Card(
        title=Text.of(title) if title else words.CHECK,
        facts=tuple(_facts(view, check)),
        sides=tuple(_side(check, side) for side in check.sides),
        waiting=check.waiting(view),
        my_turn=any(action.primary for action in offered),
        resting=check.result is not None and not view.is_gm,
        actions=tuple(offered),
    )


def _facts(view: Viewpoint, check: PowerCheck) -> Iterator[Fact]:
    setup, talk = check.setup, check.discussion
    yield Fact.of(words.DIFFICULTY, setup.task.difficulty)
    if len(check.sides) < 2:
        yield Fact.of(words.CAP, check.sides[0].cap if check.sides else setup.task.cap)
    if check.terms().target.tie_is_intermediate:
        yield Fact(HOUSE_RULE, words.TIE_IS_INTERMEDIATE)
    if part := setup.part():
        yield Fact(words.SPLIT, part)
    if setup.later:
        yield Fact(Text("次", "Next"), setup.later[0].words())
    if setup.prize:
        yield Fact(Text("成功で獲得", "Success wins"), setup.prize.words())
    if result := check.result:
        if len(check.sides) > 1:
            verdict = words.OUTCOMES[result.outcome or "failure"]
            yield Fact(Text("合計", "Together"), Text.of(f"{result.total} ＞ ") + verdict)
        return
    if talk.state in _DISCUSSION:
        yield Fact(Text("議論", "Discussion"), _DISCUSSION[talk.state])
    if talk.questions and view.is_gm:
        yield Fact(
            Text("質問の数", "Questions so far"), Text.of(talk.questions) + Text("。", ". ") + words.DISCUSSION_ADVICE
        )
    for request in talk.requests:
        yield Fact.of(REQUEST_WORDS[request.kind] + aside(view.seat_name(request.seat)), request.detail())


def _side(check: PowerCheck, side: Attempt) -> Side:
    facts = [Fact.of(words.CAP, side.cap)] if check.others(side) else []
    facts += [_power(power, ruled=side.ruled) for power in side.powers]
    if side.choice:
        facts.append(Fact(Text("選択", "Choice"), side.hand().choice()))
    so_far = Side(name=side.name, character=side.character, facts=tuple(facts))
    if check.result is None:
        return so_far
    faces = check.result.faces[check.sides.index(side)]
    return replace(
        so_far,
        dice=(DiceRow(shown(faces)),) if faces else (),
        total=side.hand().flat + sum(faces) if check.others(side) else check.result.total,
        outcome=None if check.others(side) else check.result.outcome,
    )


def _power(power: Power, *, ruled: bool) -> Fact:
    mark = _STRUCK[power.struck] if power.struck else Text.of("✓ " if ruled else "")
    return Fact.of(mark + power.words(), power.how)
