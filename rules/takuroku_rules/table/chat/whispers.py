"""Reads a whisper that is typed in the chat box, such as `/w Ann Lee hello`."""

import re
from collections.abc import Iterator

from msgspec import Struct

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text, listed
from takuroku_rules.core.viewpoint import Viewpoint
from takuroku_rules.notation.keyboard import finder_of, fold, trim_start
from takuroku_rules.table.seat_names import name_key
from takuroku_rules.values.limits import MAX_NAME, MAX_PARTY

_VERB = re.compile(r"(?<![^\n\r\u2028\u2029])[^\S\n\r]*/(?:(?P<gm>GM)|WHISPER|W|MSG|TELL|PM|DM)(?![A-Z])\s*")
"""Matches folded text, at the start of any line."""
_SLASHES = "/\\¥￥!.・"
"""`・` is what the slash key gives in Japanese input."""
_find_slash = finder_of(_SLASHES)
_MISTYPED_VERB = re.compile(rf"[{re.escape(_SLASHES)}](?:W[HISPER]*+\s++|W(?=\S))")
"""Matches folded text."""
_NAMES_IN_BRACKETS = re.compile(r'["“「\[]([^"”」\]\n]+)["”」\]]')
_WORD_END = re.compile(r"\S(?!\S)")


class TypedWhisper(Struct, frozen=True):
    seats: frozenset[str]
    text: str
    """What follows the names."""


def read_whisper(view: Viewpoint, typed: str) -> TypedWhisper | None:
    """None if the line is no whisper. Refuses unless it is certain who is meant."""
    if "/" not in typed and "／" not in typed:
        return None
    typed = trim_start(typed)
    folded = fold(typed)
    verbs = list(_VERB.finditer(folded))
    if not verbs:
        return None
    if len(verbs) > 1 or folded[: verbs[0].start()].strip():
        problem = Text(
            "秘話はメッセージの先頭に1つだけ書けます。分けて送ってください。",
            "A whisper must begin its message, and have it to itself. Send the lines one by one.",
        )
        raise Refusal("bad_whisper", problem)
    start = verbs[0].end()
    if verbs[0]["gm"]:
        return TypedWhisper(frozenset({view.state.gm.id}), typed[start:])
    if bracketed := _NAMES_IN_BRACKETS.match(folded, start):
        names = typed[bracketed.start(1) : bracketed.end(1)]
        if not (seats := _seats_called(view, names)):
            seats = [_only(view, _seats_called(view, name)) for name in re.split("[,、，]", names, maxsplit=MAX_PARTY)]
        else:
            seats = [_only(view, seats)]
        return TypedWhisper(frozenset(seats), typed[bracketed.end() :].lstrip())
    end, seat = _longest_name(view, typed[start:])
    return TypedWhisper(frozenset({seat}), typed[start + end :].lstrip())


def refuse_mistyped_whisper(view: Viewpoint, text: str) -> None:
    """Refuses a near miss such as `/wisper Ann hello` or `/wAnn hello`, which must not be posted in public."""
    typed = trim_start(text)
    if _find_slash(typed[:1]) and (verb := _MISTYPED_VERB.match(fold(typed[:20]))):
        rest = _key_of_start(typed[verb.end() :])
        if any(_begins_with(rest, name.partition(" ")[0]) for name, _ in _names(view)):
            problem = Text(
                "秘話のようですが、書き方が違います。「/w 名前 本文」の形で書いてください。",
                "This looks like a whisper, but would not be sent as one. Type /w, a name and then your text.",
            )
            raise Refusal("bad_whisper", problem)


def _longest_name(view: Viewpoint, text: str) -> tuple[int, str]:
    """Where the name at the start of `text` ends, and whose it is. A first name will do, if only one seat has it."""
    ends = [word.end() for word in _WORD_END.finditer(text.split("\n", 1)[0][: 2 * MAX_NAME])]
    known: dict[str, list[str]] = {}
    for name, seat in _names(view):
        known.setdefault(name, []).append(seat)
    end = next((end for end in reversed(ends) if name_key(text[:end]) in known), ends[0] if ends else 0)
    called = name_key(text[:end])
    seats = known.get(called) or [seat for name, seat in _names(view) if name.startswith(f"{called} ")]
    # `/w Ann Lee, hi` is not for Ann, even if Ann Lee has left or has more to her name.
    rest = _key_of_start(text[end:])
    for other in view.state.seats.values():
        name = name_key(other.name)
        goes_on = name.startswith(f"{called} ") and _begins_with(rest, name[len(called) :].split()[0])
        if goes_on or (name == called and called not in known):
            seats.append(other.id)
    return end, _only(view, seats)


def _key_of_start(text: str) -> str:
    return name_key(text[: 2 * MAX_NAME])


def _begins_with(key: str, word: str) -> bool:
    return key.startswith(word) and not re.match("[a-z0-9]", key[len(word) :])


def _seats_called(view: Viewpoint, typed: str) -> list[str]:
    return [seat for name, seat in _names(view) if name == name_key(typed)]


def _names(view: Viewpoint) -> Iterator[tuple[str, str]]:
    for seat in view.state.seats.values():
        if not seat.removed:
            titles = ("GM", view.game.gm_title.ja, view.game.gm_title.en) if seat.role == "gm" else ()
            yield from ((name_key(name), seat.id) for name in (seat.name, seat.id, *titles))


def _only(view: Viewpoint, seats: list[str]) -> str:
    if len(set(seats)) == 1 and not view.state.seats[seats[0]].removed:
        return seats[0]
    problem = Text(
        "秘話の相手がわかりません。「/w 名前 本文」の形で、次の名前から選んでください：{names}",
        "It is not clear who this whisper is for. Type /w, a name and then your text. The names are {names}.",
    )
    others = (seat for seat in view.state.seats.values() if not seat.removed and seat.id != view.reader.seat)
    names = [seat.name for seat in others if seat.role != "spectator"][:MAX_PARTY]
    raise Refusal("bad_whisper", problem.fill(names=listed(names or ["GM"])))
