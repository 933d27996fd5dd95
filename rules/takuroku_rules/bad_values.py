"""Turns what msgspec says of a bad value into plain words, and the path of the field that holds it.

The words leave the field unnamed, so that a client can show them under the label that its user knows.
"""

import re

from msgspec import ValidationError

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

_COMPLAINTS = (
    # Only a program makes these two mistakes, and it knows the field by its name.
    (
        r"unknown field `(?P<name>[^`]{0,40})",
        "unknown_field",
        "「{name}」という項目はありません。",
        "There is no field “{name}”.",
    ),
    (r"missing required field `(?P<name>\w+)", "malformed", "「{name}」が必要です。", "“{name}” is needed."),
    (r"`array` of length >= (?P<n>\d+)", "malformed", "{n}つ以上選んでください。", "Choose at least {n}."),
    (r"`array` of length <= (?P<n>\d+)", "limit", "上限は{n}件です。", "That is more than the limit of {n}."),
    (r"length >= 1\b", "malformed", "空欄にはできません。", "This cannot be empty."),
    (r"length <= (?P<n>\d+)", "limit", "長さの上限は{n}文字です。", "That is longer than the limit of {n} characters."),
    (r"` <= (?P<n>\S+)", "limit", "上限は{n}です。", "That is over the limit of {n}."),
    (r"` >= (?P<n>\S+)", "limit", "下限は{n}です。", "That is under the limit of {n}."),
    (r"regex .\\\\A#", "malformed", "色は #3366cc の形で指定してください。", "Give a colour in the form #3366cc."),
    (
        r"regex .\\\\A\[0-9a-f",
        "malformed",
        "小文字の16進数64桁で指定してください。",
        "Give 64 digits of lower-case hex.",
    ),
    (
        r"matching regex",
        "malformed",
        "空白だけにはできず、改行や制御文字も使えません。",
        "This cannot be blank, or hold line breaks or control characters.",
    ),
    (r"^Invalid enum", "malformed", "選択肢の中から選んでください。", "That is not one of the choices."),
    (r"^Expected `int", "malformed", "整数を入力してください。", "Enter a whole number."),
    (r"^Expected `float", "malformed", "数値を入力してください。", "Enter a number."),
    (r"^Expected `str", "malformed", "文字で入力してください。", "Enter this as text."),
    (r"", "malformed", "その値は使えません。", "That value cannot be used here."),
)


def refusal_of(error: ValidationError) -> Refusal:
    detail, _, place = str(error).partition(" - at ")
    found, code, text = next(
        (match.groupdict(), code, Text(ja, en))
        for pattern, code, ja, en in _COMPLAINTS
        if (match := re.search(pattern, detail))
    )
    path = re.findall(r"[.\[](\w+)", place) + ([found["name"]] if "name" in found else [])
    return Refusal(code, text.fill(**found), field=".".join(path) or None)


def described(error: ValidationError) -> Text:
    """With the field's path, for a value that no form has a label for, as in a file or a request."""
    refusal = refusal_of(error)
    if refusal.field is None:
        return refusal.text
    return Text("{field:.100}：", "{field:.100}: ").fill(field=refusal.field) + refusal.text
