"""Markdown. Speech is always a quotation and the table's own account never is, so neither passes for the other."""

import re
from collections.abc import Iterator

from takuroku_projections.exports.excerpt import Excerpt
from takuroku_rules.display.lines import Line

_INLINE = re.compile(r"[\\`*_\[\]~|$]")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=#]|(?<=\d)[.)](?=\s|$))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write(excerpt: Excerpt) -> Iterator[str]:
    yield f"# {_escaped(excerpt.title)}\n\n"
    day = ""
    for line in excerpt.settled.lines():
        if line.at[:10] != day:
            day = line.at[:10]
            yield f"## {day} (UTC)\n\n"
        yield from _paragraphs(excerpt, line)


def _paragraphs(excerpt: Excerpt, line: Line) -> Iterator[str]:
    tab = f"({_escaped(tab_name)}) " if (tab_name := excerpt.tab(line)) else ""
    marks = "".join(f" *({_escaped(mark)})*" for mark in excerpt.marks(line))
    speaker = f"**{_escaped(line.speaker)}**: " if line.speaker else ""
    said, account = _escaped(line.said), _escaped(excerpt.account(line))
    if account and excerpt.is_overruled(line):
        account = "  \n".join(f"~~{part}~~" for part in account.split("  \n"))
    if line.kind == "roll":
        typed = f"{' '.join(map(_escaped, line.said.splitlines()))} " if said else ""
        yield f"`#{line.seq}` 🎲 {tab}{speaker}{typed}**{account}**{marks}\n\n"
        return
    if account:
        yield f"`#{line.seq}` {tab}{account}{marks}\n\n"
    if said:
        yield "> " + f"{tab}{speaker}{said}{'' if account else marks}".replace("\n", "\n> ") + "\n\n"


def _escaped(text: str) -> str:
    lines = (_INLINE.sub(r"\\\g<0>", line.strip()).translate(_ENTITIES) for line in text.splitlines())
    return "  \n".join(_STARTS_A_BLOCK.sub(r"\1\\\2", line) for line in lines if line)
