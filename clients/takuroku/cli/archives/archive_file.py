"""Opens an archive for a command, with a progress bar, and stops the command if the archive does not verify."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, Annotated

import rich.progress
import typer
from rich.console import Console

from takuroku.cli.output import CHECK_FAILED
from takuroku.terminal.rendering import sanitized
from takuroku_events.text import Language, Text
from takuroku_projections.verification import Report
from takuroku_projections.verification.archive_log import ArchiveLog

ArchiveArgument = Annotated[Path, typer.Argument(help="An archive.", show_default=False)]

_LONG = 5_000_000
_BROKEN = Text(
    "このアーカイブは検証に通りません。エントリ{seq}：{problem}", "This archive does not verify. Entry {seq}: {problem}"
)


@contextmanager
def with_progress(path: Path) -> Iterator[IO[bytes]]:
    """Open the file. Reading a long one shows a progress bar on the terminal."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size < _LONG or not sys.stderr.isatty():
            yield file
            return
        with rich.progress.Progress(console=Console(stderr=True), transient=True) as progress:
            # The bar moves for each buffer that is read, as it would be slow to move it for each line.
            yield BufferedReader(progress.wrap_file(file, size, description=""), 2**18)  # type: ignore[type-var]


def read_archive(path: Path) -> ArchiveLog:
    with with_progress(path) as file:
        return ArchiveLog(file)


def stop_if_broken(report: Report, language: Language) -> None:
    first = next((finding for finding in report.findings if finding.fault), None)
    if first:
        typer.echo(f"takuroku: {sanitized(_BROKEN.fill(seq=first.seq, problem=first.text)[language])}", err=True)
        raise typer.Exit(CHECK_FAILED)
