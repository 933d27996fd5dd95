"""A check's side moves: questions, proposals, and the SD's answers to them."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.cards import temporary
from takuroku_rules.games.yuragi.cards.fields import CAP, DIFFICULTY, REASON, TITLE, rare
from takuroku_rules.games.yuragi.checks import PowerCheck, Request
from takuroku_rules.games.yuragi.commands.discussion import (
    Answer,
    Ask,
    CloseDiscussion,
    ProposeCooperation,
    ProposeReframing,
    ProposeSplit,
    Step,
    WarnDiscussion,
)
from takuroku_rules.games.yuragi.commands.tasks import Cooperate, DropParticipant, Part, Partner, Reframe, Split
from takuroku_rules.games.yuragi.rules import MAX_PARTS
from takuroku_rules.limits import MAX_PARTY
from takuroku_rules.offers import Action, Field, offer, options
from takuroku_rules.viewpoint import Viewpoint

_PARTS = Field("parts", Text("段階（順番に）", "The parts, in order"), "rows", low=2, high=MAX_PARTS)
_REMARK = Field("text", Text("補足", "Remark"), optional=True)


def actions(view: Viewpoint, check: PowerCheck) -> Iterator[Action]:
    if not view.is_gm:
        yield from map(rare, _proposals(view, check))
        return
    for request in check.discussion.requests:
        yield from _answers(view, check, request)
    if check.discussion.state == "warned":
        yield offer(Text("議論を打ち切る", "Close the discussion"), CloseDiscussion(check.id))
    yield from map(rare, _interventions(view, check))


def _proposals(view: Viewpoint, check: PowerCheck) -> Iterator[Action]:
    if check.discussion.state != "closed":
        yield offer(Text("SDに質問", "Ask the SD"), Ask(check.id, ""), Field("text", words.QUESTION))
    if len(own := view.own_characters()) == 1 and check.stage == "submit":
        yield from temporary.character_actions(view, own[0])
    if check.discussion.has_proposal_by(view.reader.seat):
        return
    if view.reader.seat not in check.setup.reframed:
        angle = Field("text", Text("どんな切り口で挑むか", "Your new angle on the task"))
        yield offer(Text("前提変換を提案", "Propose a reframing"), ProposeReframing(check.id, ""), angle)
        parts = replace(_PARTS, columns=(Field("title", words.TASK),))
        yield offer(Text("分割判定を提案", "Propose a split"), ProposeSplit(check.id, (Step(""),) * 2), parts, _REMARK)
    free = tuple(option for option in view.character_options() if option.value not in check.characters())
    if free and len(free) + len(check.sides) > 1:
        mine = tuple(c.id for c in own if c.id not in check.characters())[:1]
        who = Field("characters", Text("加わる人", "Who joins in"), "choices", free, low=1, high=MAX_PARTY)
        yield offer(Text("協力判定を提案", "Propose cooperation"), ProposeCooperation(check.id, mine), who, _REMARK)


def _answers(view: Viewpoint, check: PowerCheck, request: Request) -> Iterator[Action]:
    name, reply = view.seat_name(request.seat), Answer(check.id, request.id)
    if request.kind == "question":
        label = Text("{name}の質問に答える", "Answer {name}").fill(name=name)
        answer = Field("text", Text("回答", "Answer"), hint=Text.of(request.text), optional=True)
        yield offer(label, reply, answer, primary=True)
        return
    form = {"reframing": _reframe, "split": _split, "cooperation": _cooperate}[request.kind]
    accept = Text("{name}の提案を認める", "Accept {name}'s proposal").fill(name=name)
    yield replace(form(view, check, request), label=accept, primary=True)
    refuse = Text("{name}の提案を却下", "Refuse {name}'s proposal").fill(name=name)
    yield offer(refuse, reply, replace(REASON, name="text"))


def _interventions(view: Viewpoint, check: PowerCheck) -> Iterator[Action]:
    yield _reframe(view, check, None)
    yield _split(view, check, None)
    if len(view.state.characters) > 1:
        yield _cooperate(view, check, None)
    if len(check.sides) > 1:
        who = Field("character", Text("外す人", "Who"), "choice", options((s.character, s.name) for s in check.sides))
        holding_up = min(check.sides, key=lambda side: (side.submitted is not None, side.choice is not None))
        yield offer(Text("参加者を外す", "Drop a participant"), DropParticipant(check.id, holding_up.character), who)
    if check.discussion.state == "open":
        yield offer(Text("議論の打ち切りを予告", "Warn that discussion will close"), WarnDiscussion(check.id))


def _reframe(view: Viewpoint, check: PowerCheck, request: Request | None) -> Action:
    task = check.setup.task
    command = Reframe(
        check.id,
        check.revision,
        request.id if request else None,
        difficulty=task.difficulty,
        cap=task.cap,
        title=task.title,
    )
    return offer(Text("前提変換する", "Reframe"), command, TITLE, DIFFICULTY, CAP)


def _split(view: Viewpoint, check: PowerCheck, request: Request | None) -> Action:
    task, titles = check.setup.task, request.parts if request else ("", "")
    share = -(-task.difficulty // len(titles))
    parts = tuple(Part(share, task.cap, title) for title in titles)
    command = Split(check.id, check.revision, request.id if request else None, parts=parts)
    return offer(Text("分割する", "Split"), command, replace(_PARTS, columns=(TITLE, DIFFICULTY, CAP)))


def _cooperate(view: Viewpoint, check: PowerCheck, request: Request | None) -> Action:
    cap = check.setup.task.cap
    caps = {one.character: one.cap for one in check.sides}
    joining = [one.character for one in request.partners] if request else [c.id for c in view.player_characters()]
    members = [character for character in dict.fromkeys((*caps, *joining)) if character in view.state.characters]
    partners = tuple(Partner(character, caps.get(character, cap)) for character in members[:MAX_PARTY])
    columns = Field("character", Text("参加者", "Who"), "choice", view.character_options()), replace(CAP, default=cap)
    return offer(
        Text("協力判定にする", "Make it a joint check"),
        Cooperate(check.id, check.revision, request.id if request else None, partners=partners),
        Field("partners", Text("参加者", "Participants"), "rows", columns=columns, low=2, high=MAX_PARTY),
    )
