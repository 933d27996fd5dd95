"""A dispute's card, and the GM's forms for a ruling."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.core.event import Event
from takuroku_rules.core.roll import Roll
from takuroku_rules.core.state import Dispute
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.display.lines import Fact
from takuroku_rules.display.offers import Action, Card, Field, Side, offer, options
from takuroku_rules.table.characters.number_changes import NumberChanged
from takuroku_rules.table.rulings.correcting import possible_outcomes
from takuroku_rules.table.rulings.disputes import Comment, Uphold
from takuroku_rules.table.rulings.findings import rated
from takuroku_rules.table.rulings.overrule import Correct, Void
from takuroku_rules.values.outcome import Outcome

REASON = Field("reason", Text("理由", "Reason"))


_SIGNS = {"sound": "✓", "weaker": "△", "broken": "✗"}


def dispute_card(view: Viewpoint, dispute: Dispute) -> Card:
    event = view.game.vocabulary.event(dispute.subject) if dispute.subject else None
    found = (Fact(Text.of(_SIGNS[each.level]), each.reason or each.text) for each in map(rated, dispute.findings))
    return Card(
        title=Text("#{about} への異議", "Challenge to #{about}").fill(about=dispute.about),
        about=dispute.about,
        facts=(Fact.of(Text.of(view.seat_name(dispute.by)), dispute.reason), *found),
        sides=tuple(_disputed(view, dispute, event)),
        waiting=Text("{gm}の裁定を待っています。", "Waiting for the {gm}'s ruling.").fill(gm=view.game.gm_title),
        my_turn=view.is_gm,
        actions=tuple(_dispute_actions(view, dispute, event)),
    )


def ruling_actions(view: Viewpoint, seq: int, event: Event | None, outcome: Outcome | None = None) -> Iterator[Action]:
    """The GM's forms for that entry, whose current outcome is `outcome`. Without its event, they have every field."""
    if not view.is_gm:
        return
    if event is None or isinstance(event, Roll):
        words = view.game.outcome_words
        possible = possible_outcomes(view.game, event, outcome or event.outcome) if event else tuple(words)
        has_total = event is None or event.total is not None
        fields = []
        if possible:
            named = options((each, words[each]) for each in possible)
            fields.append(Field("outcome", Text("結果", "Outcome"), "choice", named, optional=has_total))
        if has_total:
            fields.append(Field("total", Text("達成値", "Total"), "number", optional=bool(possible)))
        if fields:
            yield replace(offer(Text("訂正する", "Correct"), Correct(seq, ""), *fields, REASON), previews=True)
    is_flat = isinstance(event, NumberChanged) and event.thread is None
    again = () if is_flat else (Field("roll_again", Text("振り直させる", "Order a new roll"), "flag"),)
    yield replace(offer(Text("無効にする", "Void"), Void(seq, ""), REASON, *again), previews=True)


def _disputed(view: Viewpoint, dispute: Dispute, event: Event | None) -> Iterator[Side]:
    if event and (line := event.line(view)) and line.text:
        label, now = Text.of(f"#{dispute.about}"), dispute.result or line
        if dispute.result:
            label += Text("（裁定前）", " before the ruling")
        name, facts = line.speaker or view.seat_name(event.by), (Fact(label, line.text),)
        yield Side(name=name, facts=facts, dice=line.dice, total=now.total, outcome=now.outcome, grade=now.grade)


def _dispute_actions(view: Viewpoint, dispute: Dispute, event: Event | None) -> Iterator[Action]:
    if view.is_gm:
        yield offer(Text("有効とする", "Uphold"), Uphold(dispute.about), replace(REASON, optional=True), primary=True)
        yield from ruling_actions(view, dispute.about, event, dispute.result.outcome if dispute.result else None)
    if view.reader.role != "spectator":
        yield offer(Text("コメント", "Comment"), Comment(dispute.id, ""), Field("text", Text("コメント", "Comment")))
