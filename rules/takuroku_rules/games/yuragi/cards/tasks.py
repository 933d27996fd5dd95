"""The SD's forms for stating a task and narrating its result."""

from collections.abc import Iterator

from msgspec.structs import replace

from takuroku_events.text import Text
from takuroku_rules.games.yuragi.cards import temporary
from takuroku_rules.games.yuragi.cards.fields import CAP, DIFFICULTY, TITLE, USUAL_CAP, USUAL_DIFFICULTY
from takuroku_rules.games.yuragi.checks import PowerCheck
from takuroku_rules.games.yuragi.commands.tasks import Declare, Narrate
from takuroku_rules.limits import MAX_PARTY
from takuroku_rules.offers import Action, Field, offer
from takuroku_rules.state import Character
from takuroku_rules.viewpoint import Viewpoint

_DECLARE = Text("判定を宣言", "Declare a check")
_NARRATION = Field("text", Text("結果の描写", "What happens"), "long_text", optional=True)


def actions(view: Viewpoint) -> Iterator[Action]:
    if not view.is_gm:
        return
    who = Field(
        "characters",
        Text("判定する人", "Who"),
        "choices",
        view.character_options(),
        low=0,
        high=MAX_PARTY,
        hint=Text(
            "選ばなければ誰でも挑戦できます。複数選ぶと、それぞれが判定します",
            "Pick nobody to let anyone try. Pick several, and each has their own check",
        ),
        optional=True,
    )
    shortcut = Text("チャットに「扉を破る：6：3」と書いても宣言できます", "Or type “Force the door: 6: 3” in the chat")
    title = replace(TITLE, hint=shortcut)
    yield offer(_DECLARE, Declare(USUAL_DIFFICULTY, USUAL_CAP), title, DIFFICULTY, CAP, who, primary=True)


def character_actions(view: Viewpoint, character: Character) -> Iterator[Action]:
    if view.is_gm:
        yield offer(_DECLARE, Declare(USUAL_DIFFICULTY, USUAL_CAP, "", (character.id,)), TITLE, DIFFICULTY, CAP)
    yield from temporary.character_actions(view, character)


def narration(check: PowerCheck) -> Iterator[Action]:
    def last(label: Text, command: Narrate, *, primary: bool) -> Action:
        return replace(offer(label, command, _NARRATION, primary=primary), forecasts=False)

    if not check.setup.later:
        yield last(Text("結果を描写", "Narrate the result"), Narrate(check.id), primary=True)
        yield replace(offer(Text("書かずに終える", "Finish without it"), Narrate(check.id)), forecasts=False)
        return
    following = check.setup.later[0]
    yield offer(
        Text("描写して次へ", "Narrate and go on"),
        Narrate(check.id, "", following.difficulty, following.cap),
        _NARRATION,
        replace(DIFFICULTY, label=Text("次の難易度", "Next difficulty")),
        replace(CAP, rare=True),
        primary=True,
    )
    yield last(Text("描写して打ち切る", "Narrate and stop here"), Narrate(check.id, end_series=True), primary=False)
