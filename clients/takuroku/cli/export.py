"""`takuroku export`: write an archive out for people."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from takuroku.cli.reading import ArchiveArgument, LanguageOption, chosen, read_archive, stop_if_broken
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
        _write_whole(
            out, export(log if secrets else log.for_spectator(), format, session, words, secrets=secrets).chunks
        )


def _write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """A file is replaced only once all of the new one is written. A device or a pipe is just written to."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            device.writelines(chunks)
        return
    path = path.resolve()
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(path)
    except OSError as problem:
        raise OSError(problem.errno, problem.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
