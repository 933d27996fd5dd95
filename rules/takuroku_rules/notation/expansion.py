"""Replacing each `{name}` in a text, within limits."""

import re
from collections.abc import Callable, Sequence

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.notation import limits
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.notation.spacing import end_of_command

Source = Callable[[str], tuple[str, str] | None]
"""Looks up a typed name, and returns the name as the source spells it, with its value."""

_BRACE = re.compile(r"([{}｛｝])")
_OPENERS, _CLOSERS = ("{", "｛"), ("}", "｝")
_LONGEST_NAME = 200
_SUM_BEFORE = re.compile(r"(?:^|[-+*/(<>=≤≥])\s*+$")
_SIDES_DUE = re.compile(r"(?:^|[0-9)])D$")
_COUNT_DUE = re.compile(r"D(?![A-Z])")
_SUM_AFTER = re.compile(r"\s*+(?:[-+*/]|[<>≤≥]=?)\s*+(?:[0-9(]|$)")

_UNKNOWN = Text(
    "{{{name}}} はシートにもパレットにもありません。", "{{{name}}} is neither on the sheet nor in the palette."
)
_LOOP = Text(
    "{{{name}}} の定義が循環していて、展開が終わりません。", "{{{name}}} is defined in a loop, so it would never end. "
)
_CUTS_THE_SUM = Text(
    "{{{name}}} の値「{value:.40}」には式でない部分があり、そのあとの計算が使われません。",
    "The value of {{{name}}}, “{value:.40}”, is not all arithmetic, so the rest of the sum would not count.",
)
_BLANK = Text(
    "{{{name}}} が空なので、ダイスの個数や面数が決まりません。", "{{{name}}} is blank, so the dice are not known."
)


class Expansion:
    """Each name is worked out once, so the work is bounded by the size of the sources and of the result."""

    def __init__(self, sources: Sequence[Source], stand_in: str | None = None) -> None:
        """The first source that knows a name gives its value. `stand_in` replaces a name that has none."""
        self._sources = sources
        self._stand_in = stand_in
        self._done: dict[tuple[int, str], str | None] = {}
        self._open: list[tuple[int, str]] = []
        self._bad_value: tuple[str, str] | None = None
        self.refusal: Refusal | None = None
        """The reason for the first name that could not be replaced."""

    def of(self, text: str) -> str:
        pieces: list[str] = []
        opened: list[int] = []
        added = 0
        parts = _BRACE.split(text)
        for place, piece in enumerate(parts):
            pieces.append(piece)
            if piece in _OPENERS:
                opened.append(len(pieces) - 1)
            elif piece in _CLOSERS and opened:
                start = opened.pop()
                braced = "".join(pieces[start:])
                if len(braced) > _LONGEST_NAME:
                    opened.clear()
                    continue
                name = braced[1:-1].strip()
                value = self._value(name)
                if value is None:
                    value = self._stand_in or braced
                elif _spoils_sum(fold(pieces[start - 1]), fold(value).strip(), fold(parts[place + 1])):
                    self._bad_value = self._bad_value or (name, value)
                pieces[start:] = [value]
                added += max(0, len(value) - len(braced))
                if added > limits.EXPANSION.most:
                    raise self.refusal or limits.EXPANSION.refusal()
        return "".join(pieces)

    def require_whole_sums(self) -> None:
        """Refuses if a value would change what the command rolls. Call it once the text is known to be a command."""
        if self._bad_value:
            name, value = self._bad_value
            raise Refusal("bad_notation", (_CUTS_THE_SUM if value.strip() else _BLANK).fill(name=name, value=value))

    def _value(self, name: str) -> str | None:
        known = [((rank, found[0]), found[1]) for rank, source in enumerate(self._sources) if (found := source(name))]
        if not known:
            self.refusal = self.refusal or Refusal("unknown_name", _UNKNOWN.fill(name=name))
            return None
        # In `//HP={HP}+2`, the inner name refers to the sheet's HP, which the definition hides.
        key, definition = known[1] if known[1:] and known[0][0] in self._open else known[0]
        if key not in self._done:
            self._done[key] = self._work_out(key, definition)
        return self._done[key]

    def _work_out(self, key: tuple[int, str], definition: str) -> str | None:
        too_deep = limits.VARIABLE_DEPTH.refusal()
        if key in self._open:
            refusal = Refusal("limit", _LOOP.fill(name=key[1]) + too_deep.text)
        elif len(self._open) == limits.VARIABLE_DEPTH.most:
            refusal = too_deep
        else:
            self._open.append(key)
            value = self.of(definition)
            self._open.pop()
            # A name that was met again on the way is part of a loop, and has no value.
            return None if key in self._done else value
        self.refusal = self.refusal or refusal
        return None


def _spoils_sum(before: str, value: str, after: str) -> bool:
    """A blank would make `2D{sides}` into 2D6, and `3 (cursed)` would make the rest of its sum a comment."""
    if not value:
        return bool(_SIDES_DUE.search(before) or _COUNT_DUE.match(after))
    return bool(_SUM_AFTER.match(after) and _SUM_BEFORE.search(before)) and end_of_command(value, 0) < len(value)
