"""Many entries, put straight into a store, as another node would have."""

import msgspec

from takuroku_events.log.audience import Stored
from takuroku_events.log.entry import make_entry
from takuroku_events.store import Append, Committed
from takuroku_rules.core.context import Inputs
from takuroku_rules.games import game_named
from takuroku_rules.table.chat.say import Say
from takuroku_rules.table.decide import decide
from takuroku_server.live.writes import now
from takuroku_server.storage.snapshots import state_at


def add_talk(store, seat, count, text="line"):
    """Return the new head."""
    table, at = seat["table"], now()
    game = game_named(store.table(table).game)
    moment, entries = state_at(store, game, table), []
    for seq in range(moment.seq + 1, moment.seq + count + 1):
        (event,) = decide(game, moment.knowledge, seat["seat"], Say(f"{text} {seq}"), Inputs(seq, at))
        entry = make_entry(table, seq, at, moment.standing.hash, msgspec.json.encode(event).decode(), public=True)
        entries.append(Stored(entry))
        moment = moment.after(entry, event)
    assert store.commit([Append(table, entries)]) == [Committed()]
    return moment.seq
