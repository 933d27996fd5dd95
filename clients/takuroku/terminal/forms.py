"""Asks for an action's fields, one question at a time."""

import unicodedata
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from msgspec.structs import replace

from takuroku_events.refusal import Refusal
from takuroku_events.text import Language, Text
from takuroku_rules.display.offers import Action, Field
from takuroku_rules.display.phrases import titled

Answers = dict[str, Any]

_YES, _NO = ("y", "yes", "はい"), ("n", "no", "いいえ")
_MINUS_SIGNS = str.maketrans("−ー", "--")
_CLEAR = "-"
"""Typed to clear an optional field, since an empty answer keeps its default."""


class Form:
    def __init__(self, language: Language, ask: Callable[[str], Awaitable[str]], tell: Callable[[str], None]) -> None:
        self._language, self._ask, self._tell = language, ask, tell

    async def fill(self, action: Action) -> Answers:
        """The action's command, with the answers. An empty one keeps the default. Rare fields are asked on request."""
        if action.shows:
            self._tell(action.shows[self._language])
        command = await self._answers(action.command, (field for field in action.fields if not field.rare))
        rare = [field for field in action.fields if field.rare]
        if rare and await self.confirm(Text("詳しい設定も行いますか？", "More options?")):
            return await self._answers(command, rare)
        return command

    async def ask_again(self, fields: tuple[Field, ...], answers: Answers, path: str, problem: Text) -> Answers | None:
        """After a refusal, ask again for the field at `path`, or else for all fields. None if the user gives up."""
        name, _, inner = path.partition(".")
        field = next((field for field in fields if field.name == name), None)
        row, _, column = inner.partition(".")
        if field and field.columns and column:
            rows = list(answers[name])
            rows[int(row)] = await self.ask_again(field.columns, rows[int(row)], column, problem)
            return None if None in rows else answers | {name: rows}
        self._complain(field, problem)
        if not await self.confirm(Text("入力した内容を直しますか？", "Change your answers?")):
            return None
        return await self._answers(answers, _starting_from(answers, [field] if field else fields))

    async def confirm(self, question: Text) -> bool:
        return _folded(await self._ask(f"{question[self._language]} [y/N] ")) in _YES

    async def _answers(self, earlier: Answers, fields: Iterable[Field]) -> Answers:
        answers = dict(earlier)
        for field in fields:
            answers[field.name] = answer = await (self._rows(field) if field.kind == "rows" else self._answer(field))
            for option in field.options:
                if option.value in (answer if isinstance(answer, list) else [answer]):
                    answers |= option.fills
                    if option.shows:
                        self._tell(option.shows[self._language])
        return {name: answer for name, answer in answers.items() if answer is not None}

    async def _rows(self, field: Field) -> list[Answers]:
        """Each row's defaults come from the row at the same position in the form's default, or in an earlier try."""
        rows: list[Answers] = []
        another = Text("{label}を追加しますか？", "{label}: add one?").fill(label=field.label)
        starts = iter(field.default or ())
        while len(rows) < (field.low or 0) or (len(rows) != field.high and await self.confirm(another)):
            rows.append(await self._answers({}, _starting_from(next(starts, {}), field.columns)))
        return rows

    async def _answer(self, field: Field) -> Any:
        if field.hint:
            self._tell(field.hint[self._language])
        if field.options:
            self._tell("  ".join(f"#{n} {option.label[self._language]}" for n, option in enumerate(field.options, 1)))
        while True:
            typed = (await self._ask(f"{field.label[self._language]}{self._default(field)}: ")).strip()
            try:
                return _value(field, typed) if typed else _unchanged(field)
            except Refusal as refusal:
                self._complain(field, refusal.text)

    def _complain(self, field: Field | None, problem: Text) -> None:
        self._tell(titled(field.label if field else "", problem)[self._language])

    def _default(self, field: Field) -> str:
        if field.kind == "flag":
            return " [Y/n]" if field.default else " [y/N]"
        labels = {option.value: option.label[self._language] for option in field.options}
        values = field.default if isinstance(field.default, list) else [field.default]
        shown = ", ".join(labels.get(value, str(value)) for value in values if value not in (None, ""))
        if shown and field.optional:
            shown += Text("。{sign} で空欄", "; {sign} for none").fill(sign=_CLEAR)[self._language]
        return f" [{shown}]" if shown else ""


def _starting_from(answers: Answers, fields: Iterable[Field]) -> list[Field]:
    return [replace(field, default=answers.get(field.name, field.default)) for field in fields]


def _unchanged(field: Field) -> Any:
    empty = field.default in (None, "") or (field.default == [] and field.low)
    if empty and not field.optional and field.kind != "flag":
        raise _mistake("入力してください。", "This is needed.")
    return field.default


def _value(field: Field, typed: str) -> Any:
    folded = _folded(typed)
    if field.optional and folded == _CLEAR:
        return None
    if field.kind == "choices":
        return [_option(field, part) for part in folded.replace(",", " ").replace("、", " ").split()]
    if field.kind == "choice" or (field.options and folded.startswith("#")):
        return _option(field, folded)
    if field.kind == "flag":
        if folded not in (*_YES, *_NO):
            raise _mistake("y か n で答えてください。", "Answer y or n.")
        return folded in _YES
    return _number(field, folded) if field.kind == "number" else typed


def _option(field: Field, folded: str) -> Any:
    by_number = {str(number): option.value for number, option in enumerate(field.options, 1)}
    if (number := folded.removeprefix("#")) not in by_number:
        raise _mistake("1〜{n}の番号で選んでください。", "Choose by number, from 1 to {n}.", n=len(by_number))
    return by_number[number]


def _number(field: Field, folded: str) -> int:
    try:
        number = int(folded.translate(_MINUS_SIGNS))
    except ValueError:
        raise _mistake("整数を入力してください。", "Enter a whole number.") from None
    if field.low is not None and number < field.low:
        raise _mistake("{n}以上にしてください。", "Enter {n} or more.", n=field.low)
    if field.high is not None and number > field.high:
        raise _mistake("{n}以下にしてください。", "Enter {n} or less.", n=field.high)
    return number


def _mistake(ja: str, en: str, **values: object) -> Refusal:
    return Refusal("malformed", Text(ja, en).fill(**values))


def _folded(typed: str) -> str:
    return unicodedata.normalize("NFKC", typed).strip().casefold()
