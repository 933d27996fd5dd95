"""Explains in plain words why msgspec refused a value, and finds the path of the field at fault.

msgspec gives the cause only as English text, so the value is checked again against the description of its type. The
words leave the field unnamed, so that a client can show them under the label that its user knows.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import Any

from msgspec import ValidationError, convert, inspect

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

# Only a program makes these two mistakes, and a program knows the field by its name.
_UNKNOWN = Text("「{name}」という項目はありません。", "There is no field “{name}”.")
_MISSING = Text("「{name}」が必要です。", "“{name}” is needed.")
_TOO_FEW = Text("{n}つ以上選んでください。", "Choose at least {n}.")
_TOO_MANY = Text("上限は{n}件です。", "That is more than the limit of {n}.")
_EMPTY = Text("空欄にはできません。", "This cannot be empty.")
_TOO_LONG = Text("長さの上限は{n}文字です。", "That is longer than the limit of {n} characters.")
_TOO_HIGH = Text("上限は{n}です。", "That is over the limit of {n}.")
_TOO_LOW = Text("下限は{n}です。", "That is under the limit of {n}.")
_NO_CHOICE = Text("選択肢の中から選んでください。", "That is not one of the choices.")
_UNUSABLE = Text("その値は使えません。", "That value cannot be used here.")
_EXPECTED: dict[object, Text] = {
    bool: _UNUSABLE,
    int: Text("整数を入力してください。", "Enter a whole number."),
    float: Text("数値を入力してください。", "Enter a number."),
    str: Text("文字で入力してください。", "Enter this as text."),
}
_BY_PATTERN_START = {
    r"\A#": Text("色は #3366cc の形で指定してください。", "Give a colour in the form #3366cc."),
    r"\A[0-9a-f": Text("小文字の16進数64桁で指定してください。", "Give 64 digits of lower-case hex."),
    "": Text(
        "空白だけにはできず、改行や制御文字も使えません。",
        "This cannot be blank, or hold line breaks or control characters.",
    ),
}
_JSON_TYPES: dict[type, type | None] = {
    inspect.NoneType: None,
    inspect.BoolType: bool,
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.StrType: str,
    **dict.fromkeys((inspect.ListType, inspect.VarTupleType, inspect.SetType, inspect.FrozenSetType), list),
    **dict.fromkeys((inspect.DictType, inspect.StructType), dict),
}

_type_info = cache(inspect.type_info)
_Path = tuple[str | int, ...]
_Walk = Iterator[Refusal | None]
"""A walk yields None for each value that it visits, so that the caller can stop it."""
_MOST_VALUES = 5_000
"""Walking a whole frame of values would block the event loop. A later fault gets the general message."""


def refusal_of(value: object, kind: type, *, strict: bool = True) -> Refusal:
    """Call this only after `msgspec.convert` has failed on the same arguments, as it is far slower."""
    walk = islice(_faults(value, _type_info(kind), (), strict), _MOST_VALUES)
    return next(filter(None, walk), _fault((), _UNUSABLE))


def described(value: object, kind: type, *, strict: bool = True) -> Text:
    """The refusal's text after the field's path, for a value with no form label, as in a file or a request."""
    refusal = refusal_of(value, kind, strict=strict)
    if refusal.field is None:
        return refusal.text
    return Text("{field:.100}：", "{field:.100}: ").fill(field=refusal.field) + refusal.text


def _fault(path: _Path, text: Text, code: str = "malformed") -> Refusal:
    return Refusal(code, text, field=".".join(map(str, path)) or None)


def _faults(value: object, expected: inspect.Type, path: _Path, strict: bool) -> _Walk:
    options = _options(expected)
    for json_type, option in options:
        if type(value) is json_type and _has_tag(value, option):
            return _faults_within(value, option, path, strict)
    for json_type, option in options:
        with suppress(ValidationError):
            if _has_tag(converted := convert(value, json_type, strict=strict), option):
                return _faults_within(converted, option, path, strict)
    json_types = [json_type for json_type, _ in options]
    return iter([_fault(path, next((text for kind, text in _EXPECTED.items() if kind in json_types), _UNUSABLE))])


def _options(expected: inspect.Type) -> list[tuple[Any, inspect.Type]]:
    """Each type that a value may have, paired with the JSON type that it is sent as."""
    match expected:
        case inspect.Metadata():
            return _options(expected.type)
        case inspect.UnionType():
            return [option for member in expected.types for option in _options(member)]
        case inspect.LiteralType():
            return [(kind, expected) for kind in dict.fromkeys(map(type, expected.values))]
    return [(_JSON_TYPES.get(type(expected), Any), expected)]


def _has_tag(value: Any, option: inspect.Type) -> bool:
    return not isinstance(option, inspect.StructType) or value.get(option.tag_field, option.tag) == option.tag


def _faults_within(value: Any, expected: inspect.Type, path: _Path, strict: bool) -> _Walk:
    yield None
    match expected:
        case inspect.StructType():
            yield from _field_faults(value, expected, path, strict)
        case inspect.DictType():
            # A key is a user's own words, so it stays out of the path.
            for key, item in value.items():
                yield from _faults(key, expected.key_type, path, strict)
                yield from _faults(item, expected.value_type, path, strict)
        case inspect.CollectionType():
            yield from _limit_faults(value, expected, path)
            for index, item in enumerate(value):
                yield from _faults(item, expected.item_type, (*path, index), strict)
        case _:
            yield from _limit_faults(value, expected, path)


def _field_faults(value: dict[str, Any], struct: inspect.StructType, path: _Path, strict: bool) -> _Walk:
    types = {field.encode_name: field.type for field in struct.fields}
    for name, item in value.items():
        if name in types:
            yield from _faults(item, types[name], (*path, name), strict)
        elif struct.forbid_unknown_fields and name != struct.tag_field:
            yield _fault((*path, name[:40]), _UNKNOWN.fill(name=name[:40]), "unknown_field")
    for field in struct.fields:
        if field.required and field.encode_name not in value:
            yield _fault((*path, field.encode_name), _MISSING.fill(name=field.encode_name))


def _limit_faults(value: Any, expected: inspect.Type, path: _Path) -> _Walk:
    match expected:
        case inspect.CollectionType(min_length=int(n)) if len(value) < n:
            yield _fault(path, _TOO_FEW.fill(n=n))
        case inspect.CollectionType(max_length=int(n)) if len(value) > n:
            yield _fault(path, _TOO_MANY.fill(n=n), "limit")
        case inspect.StrType(min_length=int(n)) if len(value) < n:
            yield _fault(path, _EMPTY if n == 1 else _UNUSABLE)
        case inspect.StrType(max_length=int(n)) if len(value) > n:
            yield _fault(path, _TOO_LONG.fill(n=n), "limit")
        case inspect.StrType(pattern=str(pattern)) if not re.search(pattern, value):
            yield _fault(path, next(text for start, text in _BY_PATTERN_START.items() if pattern.startswith(start)))
        case inspect.IntType(ge=least) | inspect.FloatType(ge=least) if least is not None and not value >= least:
            yield _fault(path, _TOO_LOW.fill(n=least), "limit")
        case inspect.IntType(le=most) | inspect.FloatType(le=most) if most is not None and value > most:
            yield _fault(path, _TOO_HIGH.fill(n=most), "limit")
        case inspect.LiteralType() if value not in expected.values:
            yield _fault(path, _NO_CHOICE)
