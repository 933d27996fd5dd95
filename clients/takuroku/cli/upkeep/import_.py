"""`takuroku import`: bring an archive to this server, for replay and audit."""

from takuroku.cli.archives.archive_file import ArchiveArgument, read_archive, stop_if_broken
from takuroku.cli.archives.verify import print_report
from takuroku.cli.language import LanguageOption, chosen
from takuroku.cli.upkeep.shared import DEFAULT_URL, DatabaseOption, DataOption, UrlOption, opened_store, say, say_links
from takuroku_events.text import Text

_IMPORTED = Text("卓 {table} として、読み取り専用で取り込みました。", "Imported, read-only, as the table {table}.")


def run(
    file: ArchiveArgument,
    data: DataOption = None,
    database: DatabaseOption = None,
    url: UrlOption = DEFAULT_URL,
    language: LanguageOption = None,
) -> None:
    """Verify an archive and add it to this server, read-only. The server may be running.

    takuroku import session.jsonl
    """
    from takuroku_server.upkeep.importing import import_table

    with read_archive(file) as log:
        stop_if_broken(log.report, chosen(language))
        with opened_store(data, database, create=True) as store:
            tokens = import_table(store, log)
    print_report(log.report, chosen(language))
    say(_IMPORTED.fill(table=log.table), language)
    say_links(url, tokens, language)
