from typing import Annotated

import typer

from takuroku.cli.language import LanguageOption, chosen
from takuroku.cli.output import CHECK_FAILED


def run(
    link: Annotated[str, typer.Argument(help="An invite link, or the link to your seat. Put it in quotes.")],
    name: Annotated[str | None, typer.Option(help="Your name at the table, for an invite.")] = None,
    language: LanguageOption = None,
) -> None:
    """Play in the terminal: talk, roll, and take the actions open to your seat."""
    import asyncio

    from platformdirs import user_state_path

    from takuroku.lobby import Link
    from takuroku.terminal.play import play

    folder = user_state_path("takuroku") / "seats"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not asyncio.run(play(Link.read(link), name, chosen(language), folder)):
        raise typer.Exit(CHECK_FAILED)
