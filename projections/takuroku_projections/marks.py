"""The words that go beside a line, for what later happened to it and for how it was witnessed."""

from takuroku_events.text import Text
from takuroku_rules.display import Line

_MARKS = {
    "amended": Text("編集済み", "edited"),
    "revealed": Text("後から公開", "revealed later"),
    "redone": Text("振り直し済み", "rolled again"),
    "challenged": Text("異議あり", "challenged"),
    "upheld": Text("有効と裁定", "upheld"),
    "corrected": Text("GMが訂正", "corrected by the GM"),
    "voided": Text("無効", "void"),
}
_NOT_FULLY_WITNESSED = Text("立会い不完全", "not fully witnessed")


def marks_of(line: Line) -> list[Text]:
    marks = [_MARKS[change.how] for change in line.changes if change.seq == line.seq and change.how in _MARKS]
    marks += [line.note] if line.note else []
    return [*marks, _NOT_FULLY_WITNESSED] if line.missed else marks
