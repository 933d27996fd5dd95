"""`takuroku backup`: save the embedded store with its keys."""

import os
from pathlib import Path
from typing import Annotated

import typer

from takuroku.cli.operating import DataOption, say
from takuroku.cli.reading import LanguageOption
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
_ELSEWHERE = Text(
    "TAKUROKU_DATABASE が設定されているので、卓は内蔵データベースにはありません。PostgreSQL は pg_dump で保存します。",
    "TAKUROKU_DATABASE is set, so the tables are not in the embedded store. Back PostgreSQL up with pg_dump.",
)


def run(
    out: Annotated[Path, typer.Option(help="The file to write. Only an earlier backup is replaced.")],
    data: DataOption = None,
    language: LanguageOption = None,
) -> None:
    """Save the embedded store and its keys as one file. The server may be running.

    takuroku backup --out takuroku-backup.zip
    """
    from takuroku_server.data_folder import DataFolder
    from takuroku_server.upkeep.backup import back_up

    if os.environ.get("TAKUROKU_DATABASE"):
        raise Refusal("not_embedded", _ELSEWHERE)
    secret, host_key = (os.environ.get(name, "").strip() for name in ("TAKUROKU_SECRET", "TAKUROKU_HOST_KEY"))
    saved = back_up(DataFolder(data), out, secret, host_key)
    say(_SAVED.fill(tables=saved.tables, out=out), language)
    if saved.lacks_secret:
        say(_LACKS_SECRET, language)
