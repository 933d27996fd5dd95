"""The language that a command answers in: the one asked for, or else the system's."""

import locale
import os
import re
from typing import Annotated

import typer

from takuroku_events.text import Language


def _remember(context: typer.Context, language: Language | None) -> Language | None:
    """`main` needs the choice too, to word a refusal."""
    context.ensure_object(dict)["language"] = language
    return language


LanguageOption = Annotated[
    Language | None,
    typer.Option(
        "--language", "--lang", help="The language to answer in.", show_default="the locale's", callback=_remember
    ),
]


def chosen(language: Language | None) -> Language:
    # The variables count even if their locale is not installed. Windows has none, and answers Japanese_Japan.932.
    name = os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or locale.setlocale(locale.LC_CTYPE)
    return language or ("ja" if re.match("(?i)ja(panese)?(?![a-z])", name) else "en")
