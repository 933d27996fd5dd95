"""`takuroku export`: convert an archive to a file that people can read."""

from pathlib import Path
from typing import Annotated

import typer

from takuroku.cli.archives.archive_file import ArchiveArgument, read_archive, stop_if_broken
from takuroku.cli.language import LanguageOption, chosen
from takuroku.saving import saving
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text
from takuroku_projections.exports import Format, export

_SAME_FILE = Text(
    "--out がアーカイブ自身を指しています。別のファイル名にしてください。",
    "--out names the archive itself. Choose another file.",
)


def run(
    file: ArchiveArgument,
    format: Annotated[Format, typer.Option(help="html replays and checks itself offline.", show_default=False)],
    out: Annotated[Path, typer.Option(help="The file to write.", show_default=False)],
    session: Annotated[int | None, typer.Option(help="One session, by its number.", show_default="all")] = None,
    secrets: Annotated[bool, typer.Option("--secrets", help="Keep whispers, secret rolls and hidden NPCs.")] = False,
    language: LanguageOption = None,
) -> None:
    """Write out what a spectator may read of an archive.

    takuroku export session.jsonl --format html --out session.html

    takuroku export session.jsonl --format ccfolia --session 1 --out log.html
    """
    if out.exists() and out.samefile(file):
        raise Refusal("same_file", _SAME_FILE)
    with read_archive(file) as log:
        stop_if_broken(log.report, chosen(language))
        # The tools that read CCFOLIA's logs know BCDice's Japanese wording only.
        words = (language or "ja") if format == "ccfolia" else chosen(language)
        written = export(log if secrets else log.for_spectator(), format, session, words, secrets=secrets)
        with saving(out) as draft, draft.open("wb") as opened:
            opened.writelines(written.chunks)
