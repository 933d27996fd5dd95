"""Issues a new link to a table whose link is lost."""

import time

from takuroku_events.log.audience import Role
from takuroku_events.log.sealing import seal
from takuroku_events.refusal import Refusal
from takuroku_events.store import Append, Committed, Credential, Store, TableRecord
from takuroku_events.text import Text
from takuroku_rules.core.context import Inputs
from takuroku_rules.table.decide import decide
from takuroku_rules.table.seats import IssueSeatLink
from takuroku_server.config.settings import new_token
from takuroku_server.live.writes import now
from takuroku_server.storage.snapshots import game_of, state_at
from takuroku_server.upkeep.importing import viewer_tokens
from takuroku_server.upkeep.renewal import renew_restored

ATTEMPTS = 100
_PAUSE_SECONDS = 0.05
_BUSY = Text(
    "この卓はロールの途中です。サーバーが止まっていれば起動してロールを終わらせてから、もう一度実行してください。",
    "This table is in the middle of a roll. If its server is stopped, start it to finish the roll. Then try again.",
)


def recover(store: Store, record: TableRecord) -> dict[Role, str]:
    """New tokens for the GM's seat, or for viewing an imported table. The old ones stop working."""
    renew_restored(store)
    for _ in range(ATTEMPTS):
        attempt = _new_viewers(record) if record.read_only else _new_gm_link(store, record)
        if attempt and store.commit([attempt[0]]) == [Committed()]:
            return attempt[1]
        time.sleep(_PAUSE_SECONDS)
    raise Refusal("table_busy", _BUSY, retry=True)


def _new_viewers(record: TableRecord) -> tuple[Append, dict[Role, str]]:
    tokens, credentials = viewer_tokens(record.id)
    return Append(record.id, revoke_seats=[""], credentials=credentials), tokens


def _new_gm_link(store: Store, record: TableRecord) -> tuple[Append, dict[Role, str]] | None:
    """The new link is announced in the log. None while a roll is locked, when only talk may be written."""
    game, table = game_of(store, record), record.id
    state = state_at(store, game, table)
    if state.standing.lock is not None:
        return None
    gm = state.knowledge.public.gm.id
    token, at = new_token(), now()
    events = decide(game, state.knowledge, None, IssueSeatLink(gm), Inputs(state.seq + 1, at))
    entries, credential = seal(table, state.standing, at, events), Credential.for_seat(token, table, gm)
    return Append(table, entries, revoke_seats=[gm], credentials=[credential]), {"gm": token}
