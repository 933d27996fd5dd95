"""What several forms ask for."""

from msgspec.structs import replace

from takuroku_rules.games.yuragi import words
from takuroku_rules.games.yuragi.rules import FLAT, MAX_CAP
from takuroku_rules.offers import Action, Field

USUAL_CAP = 3
USUAL_DIFFICULTY = FLAT * USUAL_CAP

TITLE = Field("title", words.TASK, optional=True)
DIFFICULTY = Field("difficulty", words.DIFFICULTY, "number", default=USUAL_DIFFICULTY)
CAP = Field("cap", words.CAP, "number", low=0, high=MAX_CAP, default=USUAL_CAP)
REASON = Field("reason", words.REASON, optional=True)


def rare(action: Action) -> Action:
    return replace(action, rare=True)
