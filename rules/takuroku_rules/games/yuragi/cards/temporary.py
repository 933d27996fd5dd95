"""Forms for temporary powers, and the card of a request for one."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text, listed
from takuroku_rules.display import Fact
from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.cards.fields import CAP, DIFFICULTY, REASON, TITLE, USUAL_CAP, USUAL_DIFFICULTY, rare
from takuroku_rules.games.yuragi.checks import PowerRequest
from takuroku_rules.games.yuragi.commands.temporary import (
    GrantPower,
    GrantRequest,
    RefuseRequest,
    RequestPower,
    SetCheckForPower,
    has_room,
    is_asking,
)
from takuroku_rules.games.yuragi.sheet import temporary_powers
from takuroku_rules.offers import Action, Card, Field, Side, offer, options
from takuroku_rules.state import Character
from takuroku_rules.viewpoint import Viewpoint

_POWER = Field("power", words.TEMPORARY_POWER, hint=Text("短い一文で", "In one short phrase"))
_UNSTATED = Text(
    "空欄なら1判定（終了条件があればそれまで）", "Empty is one check, or until the condition if you give one"
)
_DURATION = (
    Field("lasts", Text("持続", "Lasts"), "choice", options(words.LASTS.items()), hint=_UNSTATED, optional=True),
    Field("until", Text("終了条件（あれば）", "The condition, if any"), optional=True),
)


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if not has_room(view.state, character.id):
        return
    if view.is_gm:
        yield offer(
            Text("一時呪力を与える", "Grant a temporary power"),
            GrantPower(character.id, ""),
            _POWER,
            *_DURATION,
            discreet=True,
        )
    elif not is_asking(view.state, character.id):
        label, why = Text("一時呪力を申請", "Ask for a temporary power"), replace(REASON, optional=False)
        yield offer(label, RequestPower(character.id, "", ""), _POWER, why, *_DURATION)


def character_facts(view: Viewpoint, character: Character) -> Iterator[Fact]:
    if held := temporary_powers(view.state, character.id):
        yield Fact(Text("一時呪力", "Temporary powers"), listed(grant.words() for grant in held.values()))


def request_card(view: Viewpoint, request: PowerRequest) -> Card:
    facts = Fact(words.TEMPORARY_POWER, request.wanted.words()), Fact.of(words.REASON, request.reason)
    return Card(
        title=Text("一時呪力の申請", "Request for a temporary power"),
        sides=(Side(name=request.name, character=request.wanted.character, facts=facts),),
        waiting=request.waiting(view),
        my_turn=view.is_gm,
        actions=tuple(_answers(request)) if view.is_gm else (),
    )


def _answers(request: PowerRequest) -> Iterator[Action]:
    wanted = request.wanted
    grant = GrantRequest(request.id, lasts=wanted.lasts, until=wanted.until)
    yield offer(Text("認める", "Grant it"), grant, primary=True)
    check = SetCheckForPower(request.id, USUAL_DIFFICULTY, USUAL_CAP, lasts=wanted.lasts, until=wanted.until)
    rarely = (replace(field, rare=True) for field in _DURATION)
    yield offer(Text("判定を課す", "Set a check for it"), check, TITLE, DIFFICULTY, CAP, *rarely)
    yield offer(Text("却下", "Refuse"), RefuseRequest(request.id), REASON)
    yield rare(offer(Text("持続を変えて認める", "Grant it with another duration"), grant, *_DURATION))
