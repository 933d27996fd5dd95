"""`takuroku move`: from the embedded store into PostgreSQL."""

from typing import Annotated

import typer

from takuroku.cli.language import LanguageOption
from takuroku.cli.upkeep.shared import DataOption, say
from takuroku_events.text import Text

_MOVED = Text("移行済み  {table}", "Moved  {table}")
_REMOVED = Text("移行後に削除済み  {table}", "Moved earlier, and removed since  {table}")
_DONE = Text(
    "すべての卓を移行しました。席と招待のリンクはそのまま使えます。これからは --database を付けて起動してください。",
    "Every table is moved, and seats and invites still work. From now on, serve with --database.",
)
_KEY = Text(
    "ほかのノードには、{file} の内容を {name} として渡します。", "Give other nodes what is in {file} as {name}."
)


def run(
    database: Annotated[str, typer.Option(envvar="TAKUROKU_DATABASE", help="The PostgreSQL URL to move into.")],
    data: DataOption = None,
    language: LanguageOption = None,
) -> None:
    """Copy every table of the embedded store into PostgreSQL. Stop the server first.

    takuroku move --database postgresql://takuroku@localhost/takuroku
    """
    from takuroku_events.store import open_store
    from takuroku_server.config.data_folder import DataFolder
    from takuroku_server.upkeep.move import move_tables

    folder = DataFolder(data)
    folder.require_store()
    with folder.exclusive(), open_store(folder.database) as source, open_store(database) as target:
        for table, is_there in move_tables(source, target):
            say((_MOVED if is_there else _REMOVED).fill(table=table), language)
        folder.moved_file.touch(0o600)
    say(_DONE, language)
    for file, name in ((folder.secret_file, "TAKUROKU_SECRET"), (folder.host_key_file, "TAKUROKU_HOST_KEY")):
        if file.exists():
            say(_KEY.fill(file=file, name=name), language)
