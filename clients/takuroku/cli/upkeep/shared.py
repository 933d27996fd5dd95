"""What the operator's data commands share: where the store is, and how they answer."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from takuroku.cli.language import chosen
from takuroku.cli.live.serve import DEFAULT_PORT
from takuroku.terminal.rendering import sanitized
from takuroku_events.log.audience import Role
from takuroku_events.text import Language, Text

if TYPE_CHECKING:
    from takuroku_events.store import Store

DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"

DataOption = Annotated[
    Path | None,
    typer.Option(envvar="TAKUROKU_DATA", help="The server's data folder.", show_default="the user's data folder"),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(envvar="TAKUROKU_DATABASE", help="A PostgreSQL URL, in place of the folder.", show_default=False),
]
UrlOption = Annotated[str, typer.Option(envvar="TAKUROKU_URL", help="The server's address, for the links.")]

_LINKS: dict[Role, Text] = {
    "spectator": Text("見学者として見る：", "As a spectator sees it: "),
    "gm": Text("GMとして開く（秘密も見えます）：", "As the GM, secrets included: "),
}


def opened_store(data: Path | None, database: str | None, *, create: bool = False) -> "Store":
    """Unless `create` is set, a mistyped folder or database is refused rather than taken for an empty store."""
    from takuroku_events.store import open_store
    from takuroku_server.config.data_folder import DataFolder

    if database:
        return open_store(database, create=create)
    folder = DataFolder(data)
    if create:
        folder.require_not_lost()
        folder.create()
    else:
        folder.require_store()
    return open_store(folder.database, create=create)


def given_key(name: str) -> str | None:
    return os.environ.get(f"TAKUROKU_{name}", "").strip() or None


def say(text: Text, language: Language | None) -> None:
    typer.echo(sanitized(text[chosen(language)]))


def say_links(url: str, tokens: Mapping[Role, str], language: Language | None) -> None:
    for role, token in tokens.items():
        say(_LINKS[role] + Text.of(f"{url.rstrip('/')}/#seat={token}"), language)
