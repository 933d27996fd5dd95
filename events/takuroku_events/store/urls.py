"""Where a database URL points."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from takuroku_events.refusal import Refusal
from takuroku_events.text import Text

_BAD_URL = Text(
    "データベースのURLは postgresql://ユーザー:パスワード@ホスト/データベース の形で指定してください。",
    "A database URL has the form postgresql://user:password@host/database.",
)
_SEVERAL_HOSTS = re.compile(r"(?P<login>postgres[\w+]*://(?:[^@]*@)?+)(?P<hosts>[^/?]*,[^/?]*)(?P<rest>.*)")


def parse_url(text: str) -> Path | URL:
    """A SQLite file, or a PostgreSQL database."""
    try:
        several = _SEVERAL_HOSTS.fullmatch(text)
        url = _with_hosts(several["login"] + several["rest"], several["hosts"]) if several else make_url(text)
    except (ArgumentError, ValueError):
        raise Refusal("bad_database_url", _BAD_URL) from None
    if url.get_backend_name() == "sqlite" and url.database:
        return Path(url.database)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise Refusal("bad_database_url", _BAD_URL)
    return url


def _with_hosts(without_hosts: str, hosts: str) -> URL:
    """libpq takes `h1:5432,h2:5432` in place of one host, but SQLAlchemy only takes lists in the query."""
    url = make_url(without_hosts)
    places = [make_url(f"postgresql://{host}") for host in hosts.split(",")]
    query = {
        "host": ",".join(place.host or "" for place in places),
        "port": ",".join(str(place.port or "") for place in places),
        "target_session_attrs": "read-write",  # Pass over a standby.
    }
    return url.set(query={**query, **url.query})
