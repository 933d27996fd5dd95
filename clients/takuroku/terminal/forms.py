"""Asks for an action's fields, one question at a time."""

import unicodedata
from collections.abc import Awaitable, Callable
from typing import Any

from takuroku_events.refusal import Refusal
from takuroku_events.text import Language, Text
from takuroku_rules.offers import Field

_YES, _NO = ("y", "yes", "はい"), ("n", "no", "いいえ")
_NOT_UNDERSTOOD = Refusal("malformed", Text("その答えは使えません。", "That is no answer to this question."))


class Form:
    def __init__(self, language: Language, ask: Callable[[str], Awaitable[str]], tell: Callable[[str], None]) -> None:
        self._language, self._ask, self._tell = language, ask, tell

    async def fill(self, fields: tuple[Field, ...]) -> dict[str, Any]:
        """An empty answer keeps the default. Rare fields are asked only on request."""
        answers = await self._answers([field for field in fields if not field.rare])
        rare = [field for field in fields if field.rare]
        if rare and await self.agrees(Text("詳しい設定も行いますか？", "More options?")):
            answers |= await self._answers(rare)
        return answers

    async def agrees(self, question: Text) -> bool:
        return _folded(await self._ask(f"{question[self._language]} [y/N] ")) in _YES

    async def _answers(self, fields: list[Field]) -> dict[str, Any]:
        answers: dict[str, Any] = {}
        for field in fields:
            answer = await (self._rows(field) if field.kind == "rows" else self._answer(field))
            if answer is not None:
                answers[field.name] = answer
            answers |= next((option.fills for option in field.options if option.value == answer), {})
        return answers

    async def _rows(self, field: Field) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        another = Text("{label}を追加しますか？", "{label}: add one?").fill(label=field.label)
        while len(rows) < (field.low or 0) or (len(rows) != field.high and await self.agrees(another)):
            rows.append(await self._answers(list(field.columns)))
        return rows

    async def _answer(self, field: Field) -> Any:
        if field.hint:
            self._tell(field.hint[self._language])
        if field.options:
            self._tell("  ".join(f"#{n} {option.label[self._language]}" for n, option in enumerate(field.options, 1)))
        while True:
            typed = (await self._ask(f"{field.label[self._language]}{self._default(field)}: ")).strip()
            try:
                return _value(field, typed) if typed else field.default
            except Refusal as refusal:
                self._tell(refusal.text[self._language])

    def _default(self, field: Field) -> str:
        if field.kind == "flag":
            return " [Y/n]" if field.default else " [y/N]"
        labels = {option.value: option.label[self._language] for option in field.options}
        values = field.default if isinstance(field.default, list) else [field.default]
        shown = ", ".join(labels.get(value, str(value)) for value in values if value not in (None, ""))
        return f" [{shown}]" if shown else ""


def _value(field: Field, typed: str) -> Any:
    folded = _folded(typed)
    if field.kind == "choices":
        return [_option(field, part) for part in folded.replace(",", " ").replace("、", " ").split()]
    if field.kind == "choice" or (field.options and folded.startswith("#")):
        return _option(field, folded)
    if field.kind == "flag":
        if folded not in (*_YES, *_NO):
            raise _NOT_UNDERSTOOD
        return folded in _YES
    return _integer(folded) if field.kind == "number" else typed


def _option(field: Field, folded: str) -> Any:
    number = _integer(folded.removeprefix("#"))
    if not 1 <= number <= len(field.options):
        raise _NOT_UNDERSTOOD
    return field.options[number - 1].value


def _integer(folded: str) -> int:
    try:
        return int(folded)
    except ValueError:
        raise _NOT_UNDERSTOOD from None


def _folded(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().casefold()
