"""`takuroku backup`: save the embedded store with its keys."""

import os
from pathlib import Path
from typing import Annotated

import typer

from takuroku.cli.language import LanguageOption
from takuroku.cli.output import CHECK_FAILED
from takuroku.cli.upkeep.shared import DataOption, given_key, say
from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

_SAVED = Text(
    "卓{tables:,}件を {out} に保存しました。サーバーの鍵とすべての秘密が入っているので、他人に渡さないでください。",
    "Saved {out} (tables: {tables:,}). It holds the server's keys and every secret, so keep it to yourself.",
)
_LACKS_SECRET = Text(
    "サーバーの TAKUROKU_SECRET がここでは分からないため、含めていません。復元後に必要なので、別に保管してください。",
    "The server's TAKUROKU_SECRET is not known here, so it is not included. Keep it safe: a restore needs it too.",
)
_DAMAGED = Text(
    "卓 {table} は壊れていて、そのまま保存しました。これまでのバックアップは残し、takuroku check を実行してください。",
    "The table {table} is damaged, and is saved as it is. Keep your earlier backups, and run `takuroku check`.",
)
_ELSEWHERE = Text(
    "TAKUROKU_DATABASE が設定されているので、卓は内蔵データベースにはありません。PostgreSQL は pg_dump で保存します。",
    "TAKUROKU_DATABASE is set, so the tables are not in the embedded store. Back PostgreSQL up with pg_dump.",
)


def run(
    out: Annotated[Path, typer.Option(help="The file to write. An earlier backup is replaced if nothing is lost.")],
    data: DataOption = None,
    language: LanguageOption = None,
) -> None:
    """Save the embedded store and its keys as one file, and check it. The server may be running.

    takuroku backup --out takuroku-backup.zip
    """
    from takuroku_server.config.data_folder import DataFolder
    from takuroku_server.upkeep.backup import back_up

    if os.environ.get("TAKUROKU_DATABASE"):
        raise Refusal("not_embedded", _ELSEWHERE)
    saved = back_up(DataFolder(data), out, given_key("SECRET"), given_key("HOST_KEY"))
    say(_SAVED.fill(tables=saved.tables, out=out), language)
    if saved.lacks_secret:
        say(_LACKS_SECRET, language)
    for table in saved.damaged:
        say(_DAMAGED.fill(table=table), language)
    if saved.damaged:
        raise typer.Exit(CHECK_FAILED)
