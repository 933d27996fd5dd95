"""A character's chat palette: lines to send, and `//name=value` variables for `{name}`."""

import re
from collections.abc import Mapping

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_rules.notation import limits
from takuroku_rules.notation.keyboard import fold
from takuroku_rules.notation.notation import Notation
from takuroku_rules.notation.parsing import parse
from takuroku_rules.notation.quick import QuickForm
from takuroku_rules.notation.resource import looks_like_resource_command

_DEFINITION = re.compile(r"[/／]{2}([^=＝{}｛｝]+)[=＝](.*)")
_USE = re.compile(r"[{｛]([^{}｛｝]+)[}｝]")
_BRACE = re.compile(r"([{}｛｝])")
_OPENERS, _CLOSERS = ("{", "｛"), ("}", "｝")
_LONGEST_NAME = 200
_ONLY_VARIABLES = re.compile(r'\{[^\s"]*\}|\{[^{}"]*\}')

_UNKNOWN = Text(
    "{{{name}}} はシートにもパレットにもありません。", "{{{name}}} is neither on the sheet nor in the palette."
)
_LOOP = Text(
    "{{{name}}} の定義が循環していて、展開が終わりません。", "{{{name}}} is defined in a loop, so it would never end. "
)


def palette_lines(palette: str) -> list[str]:
    """The lines that can be sent: not blank ones, definitions or other `//` remarks."""
    lines = (line.strip() for line in palette.splitlines())
    return [line for line in lines if line and fold(line[:2]) != "//"]


def with_variables(palette: str, variables: Mapping[str, str]) -> str:
    """The palette, with a definition added for each of `variables` that it uses and does not define."""
    wanted = {name.strip() for name in _USE.findall(palette)} - _variables(palette).keys()
    definitions = [f"//{name}={value}" for name, value in variables.items() if name in wanted]
    return "\n".join([palette, *filter(_DEFINITION.fullmatch, definitions)])


def expand(text: str, values: Mapping[str, str], palette: str) -> str:
    """Replace each `{name}` from `values`, or else from the palette. Refuses an unknown name and a loop."""
    expansion = _Expansion(values, palette)
    expanded = expansion.of(text)
    if expansion.refusal:
        raise expansion.refusal
    return expanded


def has_braces(text: str) -> bool:
    return "{" in text or "｛" in text


def read_line(
    typed: str, values: Mapping[str, str], palette: str, quick: QuickForm | None = None
) -> tuple[str, Notation | None]:
    """The expanded text, and its roll if it is one. In speech, braces that name nothing stay as they are."""
    if not has_braces(typed):
        return typed, parse(typed, quick)
    # With a number standing in for what is missing, a line shows whether it was meant as a command.
    trial = _Expansion(values, palette, stand_in="2")
    expanded = trial.of(typed)
    if trial.refusal is None:
        return expanded, parse(expanded, quick)
    if _ONLY_VARIABLES.fullmatch(fold(typed.strip())) or _is_command(expanded, quick):
        raise trial.refusal
    return _Expansion(values, palette).of(typed), None


def _variables(palette: str) -> dict[str, str]:
    definitions = (_DEFINITION.fullmatch(line.strip()) for line in palette.splitlines())
    return {found[1].strip(): found[2].strip() for found in definitions if found}


def _is_command(text: str, quick: QuickForm | None) -> bool:
    try:
        return looks_like_resource_command(text) or parse(text, quick) is not None
    except Refusal:
        return True


class _Expansion:
    """Each name is worked out once, so the work is bounded by the size of the palette and of the result."""

    def __init__(self, values: Mapping[str, str], palette: str, stand_in: str | None = None) -> None:
        variables = _variables(palette)
        # A name is first looked up as typed, and then regardless of width and case.
        self._exact = variables | dict(values)
        self._loose = {fold(name): value for name, value in [*variables.items(), *values.items()]}
        self._stand_in = stand_in
        self._done: dict[str, str | None] = {}
        self._open: list[str] = []
        self.refusal: Refusal | None = None
        """Why the first name that could not be replaced was not."""

    def of(self, text: str) -> str:
        pieces: list[str] = []
        opened: list[int] = []
        added = 0
        for piece in _BRACE.split(text):
            pieces.append(piece)
            if piece in _OPENERS:
                opened.append(len(pieces) - 1)
            elif piece in _CLOSERS and opened:
                start = opened.pop()
                braced = "".join(pieces[start:])
                if len(braced) > _LONGEST_NAME:
                    opened.clear()
                    continue
                value = self._value(braced[1:-1].strip())
                if value is None:
                    value = self._stand_in or braced
                pieces[start:] = [value]
                added += max(0, len(value) - len(braced))
                if added > limits.EXPANSION.most:
                    raise self.refusal or limits.EXPANSION.refusal()
        return "".join(pieces)

    def _value(self, name: str) -> str | None:
        if name not in self._done:
            self._done[name] = self._work_out(name)
        return self._done[name]

    def _work_out(self, name: str) -> str | None:
        definition = self._exact.get(name, self._loose.get(fold(name)))
        too_deep = limits.VARIABLE_DEPTH.refusal()
        if definition is None:
            refusal = Refusal("unknown_name", _UNKNOWN.fill(name=name))
        elif name in self._open:
            refusal = Refusal("limit", _LOOP.fill(name=name) + too_deep.text)
        elif len(self._open) == limits.VARIABLE_DEPTH.most:
            refusal = too_deep
        else:
            self._open.append(name)
            value = self.of(definition)
            self._open.pop()
            # A name that was met again on the way is part of a loop, and has no value.
            return None if name in self._done else value
        self.refusal = self.refusal or refusal
        return None
