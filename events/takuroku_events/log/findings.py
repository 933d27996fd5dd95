"""Everything that checking a log can find. The catalogue is `findings.json`, which the page is built with too."""

from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct, json

from takuroku_events.text import Text

Level = Literal["sound", "weaker", "broken"]
"""`broken` is what no honest server could do. `weaker` is what an honest one can cause too, but proves less."""


class Finding(Struct, frozen=True, gc=False):
    seq: int
    code: str
    text: Text
    fault: bool = True
    """False for what an honest server can also leave behind. People should still be told."""

    @property
    def level(self) -> Level:
        return "broken" if self.fault else "weaker"


class Kind(Struct, frozen=True):
    level: Level
    ja: str
    en: str
    quiet: bool = False
    """People already see the finding on the roll or in a refusal, so it should not interrupt them."""


@cache
def catalogue() -> dict[str, Kind]:
    return json.decode(Path(__file__).with_suffix(".json").read_bytes(), type=dict[str, Kind])


def finding(seq: int, code: str, **values: object) -> Finding:
    kind = catalogue()[code]
    return Finding(seq, code, Text(kind.ja, kind.en).fill(**values), fault=kind.level == "broken")
