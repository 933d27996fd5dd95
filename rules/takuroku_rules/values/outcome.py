"""How a roll can turn out."""

from typing import Literal

from takuroku_events.text import Text

Outcome = Literal["critical", "success", "intermediate", "failure", "fumble"]

OUTCOME_WORDS: dict[Outcome, Text] = {
    "critical": Text("大成功", "Critical"),
    "success": Text("成功", "Success"),
    "intermediate": Text("中間", "Intermediate"),
    "failure": Text("失敗", "Failure"),
    "fumble": Text("ファンブル", "Fumble"),
}
"""Best first."""
